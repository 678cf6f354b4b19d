// One thread is a team that any region may get, so its run is a right one. What is left to show is
// that the program does not count on more, and does not notice that the copies are gone.

#include "analysis/FormulaText.h"
#include "analysis/Liveness.h"
#include "check/Copies.h"
#include "restructure/Elision.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::restructure {
namespace {

using namespace analysis;
using check::nameOf;

/// Whether every access only stores the value that decides an `||` or an `&&`.
bool onlyDecides(Operator op, const Accesses &accesses) {
  return (op == Operator::Or || op == Operator::And) &&
         llvm::all_of(accesses, [&](const Access *access) {
           const Expr *store = access->statement->expr;
           return store && store->is(Expr::Kind::Assign, Operator::None) &&
                  store->operands[0] == access->place &&
                  (*store)[1].value == (op == Operator::Or ? 1 : 0);
         });
}

bool stepsAsSaid(const Construct &construct, const Copy &copy) {
  const Induction *induction = copy.variable && construct.loops.size() == 1
                                   ? construct.loops.front()->find(*copy.variable)
                                   : nullptr;
  const std::vector<std::string> &step = copy.clause->modifiers;
  return induction && check::hasNames(induction->step) &&
         plainTextOf(induction->step) == (step.empty() ? "1" : llvm::join(step, ""));
}

std::optional<Obstacle> checkCopy(Context &context, const Execution &region,
                                  const Construct &construct, const Copy &copy) {
  const Directive &directive = *construct.directive;
  const Accesses accesses = check::accessesTo(region, construct, copy);
  const Span place = check::placeOf(copy, directive);
  if (copy.kind == Copy::Kind::Linear && !stepsAsSaid(construct, copy))
    return refusal("the loop does not step " + nameOf(copy) + " as its clause says", place);
  if (!writes(accesses)) return std::nullopt;
  if (copy.variable && !copy.variable->isLocal() && region.nest.isUsedByCallee(*copy.variable))
    return refusal("a function that it calls uses the shared " + nameOf(copy), place);

  if (copy.kind == Copy::Kind::Reduction) {
    const Operator op = copy.clause->reduces();
    if (op != Operator::None && (check::soleUpdateAmong(region, accesses) == op ||
                                 copy.clause->has("inscan") || onlyDecides(op, accesses)))
      return std::nullopt;
    return refusal(nameOf(copy) + " is not only updated with the operator of its reduction", place);
  }
  if (copy.kind == Copy::Kind::Linear || check::isAlso(construct, copy, Copy::Kind::LastPrivate))
    return std::nullopt;
  if (!copy.original.object || !copy.path.empty() ||
      isLiveAfter(context, *copy.original.object, *directive.statement))
    return refusal("later code may read the " + nameOf(copy) +
                       " that its private copies leave as it was",
                   place);
  return std::nullopt;
}

bool isRunOnce(const Directive &directive) {
  return directive.isOnLoop() || directive.has(Leaf::Single) || directive.has(Leaf::Masked);
}

/// A call with effects of its own, in the code that every thread runs.
const Expr *repeatedCallIn(const Stmt &stmt, std::set<const Function *> &seen) {
  if (llvm::any_of(stmt.directives, [](const Directive *each) { return isRunOnce(*each); }))
    return nullptr;
  const Expr *found = nullptr;
  auto visit = [&](const Expr &expr) {
    using Effect = LibraryRole::Effect;
    const Function *callee = expr.callee;
    if (found || (!callee && !expr.is(Expr::Kind::Opaque))) return;
    if (callee && callee->body)
      found = seen.insert(callee).second ? repeatedCallIn(*callee->body, seen) : nullptr;
    else if (!callee || !callee->library ||
             !(callee->has(Effect::None) || callee->has(Effect::Allocates) ||
               callee->has(Effect::Releases) ||
               callee->library->runtime != LibraryRole::Runtime::None))
      found = &expr;
  };
  for (const Expr *expr : {stmt.expr, stmt.step})
    if (expr) forEachExpr(*expr, visit);
  for (const Stmt *inner : substatementsOf(stmt))
    if (!found) found = repeatedCallIn(*inner, seen);
  return found;
}

/// Whether the construct adds what a thread has gathered in a shared loop to a shared result.
bool combinesOwnWork(const Execution &region, const check::Team &team, const Construct *block) {
  if (!block || !(block->has(Leaf::Critical) || block->has(Leaf::Atomic))) return false;
  const Construct *outermost =
      block->nearest(Leaf::Critical) ? block->nearest(Leaf::Critical) : block;
  auto isGathered = [&](const Access &read) {
    return !read.isWrite && read.base.depth >= team.members->depth &&
           llvm::any_of(region.nest.accesses, [&](const Access &write) {
             const Construct *share = team.members->contains(write.loop)
                                          ? team.shareAround(region.ownerOf(write))
                                          : nullptr;
             return write.isWrite && write.base == read.base && share && !share->loops.empty();
           });
  };
  return llvm::any_of(region.accessesOf(*outermost), isGathered);
}

std::optional<Obstacle> checkRepeatedCode(const Execution &region, const Construct &construct,
                                          const std::set<const Variable *> &partials) {
  std::set<const Function *> seen;
  if (const Expr *call = construct.threads || construct.teams
                             ? repeatedCallIn(*construct.directive->statement, seen)
                             : nullptr)
    return refusal("each thread makes a call that one thread would make only once", call->span);
  for (const check::Team &team : check::teamsOf(region, construct))
    for (const Access &access : region.nest.accesses) {
      if (team.isOfLanes() || !access.isWrite || !team.members->contains(access.loop) ||
          access.base.depth >= team.members->depth || partials.contains(access.base.variable()))
        continue;
      const Construct *owner = region.ownerOf(access);
      // OpenACC gives each gang its own scalars.
      const bool isGangs =
          construct.directive->isOpenAcc() && access.base.depth == construct.device->depth;
      if (!isGangs && !team.shareAround(owner) && !owner->nearest(Leaf::Masked) &&
          !combinesOwnWork(region, team, owner))
        return refusal("each of the " + team.name() + " writes " + nameOf(access) +
                           ", outside any shared loop",
                       access.place->span);
    }
  return std::nullopt;
}

} // namespace

std::optional<Obstacle> serialise(Context &context, const Execution &region,
                                  std::vector<Edit> &edits) {
  for (const Event &event : region.events)
    if (event.kind == Event::Kind::Lost || event.kind == Event::Kind::Unseen)
      return refusal(event.reason, event.span);
    else if (event.kind == Event::Kind::Lock)
      return refusal("it uses a lock", event.span);
  for (const Access &access : region.nest.accesses)
    if (const Variable *variable = access.base.variable();
        variable && variable->storage == Variable::Storage::ThreadLocal)
      return refusal("each thread has its own " + quote(variable->name), access.place->span);

  OrObstacle<std::set<const Variable *>> partials = mergePartials(context, region, edits);
  if (!partials) return partials.obstacle();
  for (const Construct &construct : region.constructs) {
    if (!construct.directive->statement)
      return refusal("no parallel region that reaches it is in view");
    if (const Clause *filter = construct.directive->find("filter"))
      return refusal("it picks a thread by its number", filter->span);
    for (const Copy &copy : construct.copies)
      if (std::optional<Obstacle> obstacle = checkCopy(context, region, construct, copy))
        return obstacle;
    if (std::optional<Obstacle> obstacle = checkRepeatedCode(region, construct, *partials))
      return obstacle;
  }
  return std::nullopt;
}

} // namespace pwadvise::restructure
