#include "plan/Steps.h"

#include "llvm/ADT/STLExtras.h"

#include <set>

namespace pwadvise::plan {
namespace {

using namespace analysis;
using patterns::ArrayReduction;

/// A host thread keeps its copy of a reduced section on its stack.
constexpr int64_t LargestCopyBytes = 512 << 10;

/// Whether an infinity that the program spells out may be in `variable` on reaching `at`.
bool mayBeInfinite(const Usage &usage, const Variable &variable, const Stmt &at,
                   std::set<const Variable *> &seen) {
  if (!variable.type->isFloating() || !seen.insert(&variable).second) return false;
  auto hasInfinity = [&](const Expr *expr) {
    return expr && anyExpr(*expr, [&](const Expr &part) {
             return part.infinity != 0 ||
                    (part.variable && mayBeInfinite(usage, *part.variable, at, seen));
           });
  };
  if (const Expr *definition = seen.size() == 1 ? usage.definitionAt(variable, at) : nullptr)
    return hasInfinity(definition);
  auto isInfiniteUse = [&](const Use &use) { return hasInfinity(use.expr); };
  if (variable.storage == Variable::Storage::Parameter && variable.function &&
      (!usage.seesAllCallsOf(*variable.function) ||
       llvm::any_of(usage.callsOf(*variable.function), isInfiniteUse)))
    return seen.size() == 1 || usage.seesAllCallsOf(*variable.function);
  return hasInfinity(variable.initialiser) ||
         llvm::any_of(usage.changesOf(variable), isInfiniteUse);
}

bool isExtremumOfFloats(Operator op, const Type &type) {
  return (op == Operator::Min || op == Operator::Max) && type.isFloating();
}

bool canBeAtomic(const patterns::Update &update, Target target) {
  const Type &type = update.type();
  const Stmt &stmt = *update.statement;
  bool isBare =
      stmt.span.exact && stmt.span.begin == stmt.expr->span.begin && stmt.parent->init != &stmt;
  return update.isAtomicForm && isBare && !type.is(Type::Kind::Complex) &&
         (type.bytes == 4 || type.bytes == 8 || (!offloads(target) && type.bytes < 4));
}

/// Reduces into a local copy of a member or an element that is the same in every iteration.
bool reduceInAlias(Draft &draft, const ArrayReduction &reduction, const patterns::Update &update) {
  auto isFixed = [&](const Expr *place) {
    return draft.nest().fixedPlaces.contains(place) && place->span.exact;
  };
  if (!llvm::all_of(update.places, isFixed)) return false;
  const Access &cell = **llvm::find_if(
      reduction.accesses, [&](const Access *each) { return each->place == update.places.front(); });
  Formula isTouched = 0;
  for (const Access *other : reduction.accesses) {
    auto isOwn = [&](const patterns::Update &each) {
      return each.op == update.op && llvm::is_contained(each.places, other->place) &&
             llvm::all_of(each.places, isFixed);
    };
    Formula meets = meetInOneIteration(*other, {.path = cell.path, .domain = 1});
    if (sameExpr(*other->place, *cell.place) && llvm::any_of(reduction.updates, isOwn)) {
      if (!other->domain.mentions(isVarying) && isAffineIn(other->domain, isInner))
        isTouched = isTouched || exists(isInner, other->domain);
    } else if (!draft.context.solver.isImpossible(meets &&
                                                  knownAbout(draft.context, draft.nest(), meets))) {
      return false;
    }
  }
  // The copy is made even if no iteration would have touched the cell.
  const Variable *variable = cell.base.variable();
  bool isSurelyThere =
      variable && (cell.base.object || variable->type->isReference || variable->name == "this") &&
      llvm::all_of(cell.path, [](const Step &step) { return step.index.constant().has_value(); });
  Formula isSafe = isSurelyThere ? 1 : draft.context.solver.simplify(isTouched, 1).value_or(0);
  if (isSafe.isFalse()) return false;
  draft.require(isSafe);

  for (const Expr *place : update.places) {
    Alias &alias = draft.alias(*place);
    if (std::exchange(alias.isStoredBack, true)) continue;
    draft.kernel.levels.front().scoped.push_back(
        {alias.variable.get(), patterns::Scoped::Sharing::Reduction, update.op});
    if (isExtremumOfFloats(update.op, *place->type) && !isOpenAcc(draft.kernel.target))
      draft.kernel.unboundedExtrema.push_back(alias.variable.get());
  }
  return true;
}

/// Uses a clause where that beats atomic updates: on the host, or for one element.
bool reduceInCopies(Draft &draft, const ArrayReduction &reduction) {
  const Access &sample = *reduction.accesses.front();
  const Variable *variable = sample.base.variable();
  Target target = draft.kernel.target;

  if (isOpenAcc(target) || reduction.hasOtherAccesses || !variable || variable->type->isReference ||
      !draft.context.usage.isNameable(*variable, draft.kernel.loop()) || sample.path.size() != 1 ||
      sample.path[0].field || isExtremumOfFloats(reduction.op, *sample.place->type))
    return false;

  // Clang 19 accepts a section of a variable at file scope, but lets the threads share it.
  if (!variable->function) {
    int64_t bytes = static_cast<int64_t>(variable->type->bytes);
    if (offloads(target) || !sample.base.object || bytes == 0 || bytes > LargestCopyBytes)
      return false;
    draft.kernel.sectionReductions.push_back(
        {{.base = sample.base, .isWhole = true}, reduction.op});
    return true;
  }

  Formula assumed = everyLoopRuns(draft.context, draft.nest());
  OrObstacle<Footprint> section =
      footprintOf(draft.context, draft.nest(), reduction.accesses, assumed);
  if (!section || section->overreach || (offloads(target) && !section->length.isTrue()))
    return false;
  Formula fits = between(1, section->length,
                         LargestCopyBytes / static_cast<int64_t>(sample.place->type->bytes));
  if (draft.context.solver.isImpossible(
          today(fits && knownAbout(draft.context, draft.nest(), fits))))
    return false;
  draft.require(assumed && section->condition && fits);
  draft.kernel.sectionReductions.push_back({*section, reduction.op});
  return true;
}

} // namespace

std::optional<Obstacle> chooseReductions(Draft &draft) {
  Kernel &kernel = draft.kernel;
  for (const patterns::Scoped &scoped : draft.verdict.parallelism.scoped) {
    const Variable &variable = *scoped.variable;
    std::set<const Variable *> seen;
    if (isExtremumOfFloats(scoped.op, *variable.type) && !isOpenAcc(kernel.target) &&
        mayBeInfinite(draft.context.usage, variable, kernel.loop(), seen))
      kernel.unboundedExtrema.push_back(&variable);
  }
  for (const ArrayReduction &reduction : draft.verdict.parallelism.arrayReductions) {
    if (reduceInCopies(draft, reduction)) continue;
    for (const patterns::Update &update : reduction.updates) {
      if (reduceInAlias(draft, reduction, update)) continue;
      if (!canBeAtomic(update, kernel.target))
        return Obstacle{
            "reduction-form",
            "several iterations update one element, in a way that cannot be made atomic",
            {{update.statement->span,
              "only 'x += y' and the like, on numbers of 4 or 8 bytes, can be"}}};
      kernel.atomicUpdates.push_back(update.statement);
    }
  }
  return std::nullopt;
}

} // namespace pwadvise::plan
