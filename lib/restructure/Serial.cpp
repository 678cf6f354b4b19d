// One thread is a team that any region may get, so its run is a right one. What is left to show is
// that the program does not count on more, and does not notice that the copies are gone.

#include "analysis/FormulaText.h"
#include "analysis/Liveness.h"
#include "check/Copies.h"
#include "restructure/Elision.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace pwadvise::restructure {
namespace {

using namespace analysis;
using check::nameOf;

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
  const Type &type = *copy.name->type;
  const bool isObject = !type.isPlainData || type.needsConstructor;
  auto setsWhole = [](const Access &first) {
    return first.isWrite && first.path.empty() && !first.domain.mentions(isVarying);
  };
  const bool needsItsStart =
      type.startsWithValue && !accesses.empty() && !setsWhole(*accesses.front());
  if ((isObject || needsItsStart) && copy.kind != Copy::Kind::Reduction &&
      !check::isAlso(construct, copy, Copy::Kind::FirstPrivate))
    return refusal("each thread constructs its own " + nameOf(copy), place);
  // The elements of a container are copied with it.
  const bool mayWriteElements =
      isObject && llvm::any_of(region.accessesOf(construct), [&](const Access &access) {
        return access.isWrite && access.base.pointer && access.base.depth == copy.own.depth;
      });
  // Pointers that are swapped are not written, as far as the accesses go.
  const bool mayBeSwapped = type.isPointer() && llvm::any_of(region.events, [](const Event &event) {
                              return event.kind == Event::Kind::Exchange;
                            });
  const bool readsPart = copy.kind == Copy::Kind::Reduction && !accesses.empty();
  if (!writes(accesses) && !mayWriteElements && !mayBeSwapped && !readsPart) return std::nullopt;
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
             (!callee->has(Effect::None) && !callee->has(Effect::Allocates) &&
              !callee->has(Effect::Releases) &&
              callee->library->runtime == LibraryRole::Runtime::None))
      found = &expr;
  };
  for (const Expr *expr : {stmt.expr, stmt.step})
    if (expr) forEachExpr(*expr, visit);
  for (const Stmt *inner : substatementsOf(stmt))
    if (!found) found = repeatedCallIn(*inner, seen);
  return found;
}

std::optional<Obstacle> checkCalls(const Construct &construct) {
  for (const Clause &clause : construct.directive->clauses)
    if (clause.value && anyExpr(*clause.value, [](const Expr &part) {
          return part.is(Expr::Kind::Assign) ||
                 (part.callee && !part.callee->library && !isPure(part));
        }))
      return refusal("its " + quote(clause.name) + " clause may have an effect", clause.span);
  std::set<const Function *> seen;
  if (const Expr *call = construct.threads || construct.teams
                             ? repeatedCallIn(*construct.directive->statement, seen)
                             : nullptr)
    return refusal("each thread makes a call that one thread would make only once", call->span);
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

  OrObstacle<Partials> partials = mergePartials(context, region, edits);
  if (!partials) return partials.obstacle();
  for (const Construct &construct : region.constructs) {
    if (!construct.directive->statement)
      return refusal("no parallel region that reaches it is in view");
    if (const Clause *filter = construct.directive->find("filter"))
      return refusal("it picks a thread by its number", filter->span);
    for (const Copy &copy : construct.copies)
      if (std::optional<Obstacle> obstacle = checkCopy(context, region, construct, copy))
        return obstacle;
    if (std::optional<Obstacle> obstacle = checkCalls(construct)) return obstacle;
    if (std::optional<Obstacle> obstacle = checkGathering(context, region, construct, *partials))
      return obstacle;
  }
  return std::nullopt;
}

} // namespace pwadvise::restructure
