// race-shared: a temporary, a counter or a scratch array is shared where each thread needs its own.

#include "analysis/FormulaText.h"
#include "analysis/Liveness.h"
#include "check/Advice.h"
#include "plan/Kernel.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::check {

using namespace analysis;

namespace {

using Sharing = patterns::Scoped::Sharing;

/// The clause that gives the iterations of a loop what `scoped` says, if there is one.
std::optional<std::string> clauseFor(const patterns::Scoped &scoped, const Construct &construct,
                                     const Advice &advice) {
  const Directive &directive = *construct.directive;
  const std::string &name = scoped.variable->name;
  // OpenACC has nothing but `private`, and Clang loses last values on a GPU.
  const bool isOnHost = !construct.kernel() && !directive.isOpenAcc();
  if (scoped.sharing == Sharing::Private) return "private(" + name + ")";
  if (scoped.sharing == Sharing::LastPrivate && isOnHost) return "lastprivate(" + name + ")";
  if (scoped.sharing == Sharing::FirstPrivate && isOnHost && !directive.has(Leaf::Simd))
    return "firstprivate(" + name + ")";
  const Induction *induction = advice.nest.root().find(*scoped.variable);
  if (scoped.sharing != Sharing::Stepped || !isOnHost || !induction ||
      !induction->step.constant() || construct.loops.size() > 1 || directive.has(Leaf::Loop) ||
      directive.has(Leaf::TaskLoop))
    return std::nullopt;
  return "linear(" + name +
         (induction->step.isTrue() ? "" : ": " + analysis::textOf(*induction->step.constant())) +
         ")";
}

/// Whether each thread of a region sets the variable before all else that it does with it.
bool isTemporaryOfRegion(const Subject &subject, const Conflict &conflict) {
  const Directive &directive = conflict.directive();
  const Access &first = *conflict.all.front();
  const Variable *variable = first.place->variable;
  auto isGoverned = [&](const Access *access) {
    return access->place->variable == variable && isInText(*access, directive) &&
           access->kind != Access::Kind::Combined;
  };
  return variable && first.isWrite && llvm::all_of(conflict.all, isGoverned) &&
         subject.execution.ownerOf(first) == conflict.team.construct &&
         first.domain == conflict.team.construct->reached &&
         !isLiveAfter(subject.context, *variable, *directive.statement);
}

} // namespace

bool checkShared(const Subject &subject, const Conflict &conflict) {
  const Variable *variable = conflict.base().object;
  const Construct &construct = conflict.construct();
  const Directive &directive = *construct.directive;
  if (!variable || conflict.moment.kind == Moment::Kind::Sections) return false;

  std::optional<std::string> clause;
  if (conflict.moment.kind == Moment::Kind::Iterations) {
    const Advice advice(subject.context, *construct.loops.front()->stmt);
    std::optional<patterns::Parallelism> needed =
        advice.on(*conflict.write().place, construct.loops.back()->stmt);
    const patterns::Scoped *scoped = needed ? needed->find(*variable) : nullptr;
    const Access &first = **llvm::find_if(conflict.all, [&](const Access *access) {
      return construct.scope->contains(access->loop);
    });
    const bool isTemporary = variable->type->isScalar() && first.isWrite && !conflict.isConditional;
    if (needed && !needed->scans.empty()) return false;
    if (scoped ? scoped->sharing == Sharing::Selected || scoped->sharing == Sharing::Reduction
               : !isTemporary)
      return false;
    if (scoped) clause = clauseFor(*scoped, construct, advice);
  } else if (isTemporaryOfRegion(subject, conflict)) {
    clause = "private(" + variable->name + ")";
  } else {
    return false;
  }

  // Compilers keep a temporary of a `simd` loop in a register, though nothing says that they must.
  const bool isTolerated = conflict.team.isOfLanes() && directive.has(Leaf::Simd);
  const bool isCertain = (conflict.isCertain || (clause && conflict.isConditional)) && !isTolerated;
  Diagnostic &defect = subject.report("race-shared", isCertain, directive.words,
                                      conflict.name() + " is shared, but each of the " +
                                          conflict.team.name() + " needs its own");
  defect.notes = conflict.notes();
  if (!clause) return true;
  // A pointer to it would still lead to the original, and a large copy may not fit on a stack.
  const uint64_t bytes = variable->type->bytes;
  if (bytes == 0 || bytes > (construct.kernel() ? plan::DeviceStackBytes : plan::HostStackBytes) ||
      llvm::any_of(conflict.all, [&](const Access *access) {
        return !access->call && leadingVariableOf(*access->place) != variable;
      }))
    return true;

  Mending mending;
  if (!subject.context.usage.isNameable(*variable, *directive.statement) ||
      directive.listing(*variable, {"private", "firstprivate", "lastprivate", "reduction"}).first)
    mending.fail();
  if (auto [mapping, item] = directive.mapping(*variable); mapping) mending.remove(*mapping, *item);
  mending.unshare(directive, *variable)
      .add(directive, *clause)
      .offer(defect, "add " + quote(*clause));
  return true;
}

} // namespace pwadvise::check
