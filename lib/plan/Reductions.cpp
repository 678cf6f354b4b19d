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

bool canBeAtomic(const patterns::Update &update, Target target) {
  const Type &type = update.type();
  const Stmt &stmt = *update.statement;
  bool isBare =
      stmt.span.exact && stmt.span.begin == stmt.expr->span.begin && stmt.parent->init != &stmt;
  return update.isAtomicForm && isBare && !type.is(Type::Kind::Complex) &&
         (type.bytes == 4 || type.bytes == 8 || (!offloads(target) && type.bytes < 4));
}

/// Uses a clause where that beats atomic updates: on the host, or for one element.
bool reduceInCopies(Draft &draft, const ArrayReduction &reduction) {
  const Access &sample = *reduction.accesses.front();
  const Variable *variable = sample.base.variable();
  Target target = draft.kernel.target;
  bool isExtremum = reduction.op == Operator::Min || reduction.op == Operator::Max;
  if (isOpenAcc(target) || reduction.hasOtherAccesses || !variable || variable->type->isReference ||
      !draft.context.usage.isNameable(*variable, draft.kernel.loop()) || sample.path.size() != 1 ||
      sample.path[0].field || (isExtremum && sample.place->type->isFloating()))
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
    if ((scoped.op == Operator::Min || scoped.op == Operator::Max) && variable.type->isFloating() &&
        !isOpenAcc(kernel.target) &&
        mayBeInfinite(draft.context.usage, variable, kernel.loop(), seen))
      kernel.unboundedExtrema.push_back(&variable);
  }
  for (const ArrayReduction &reduction : draft.verdict.parallelism.arrayReductions) {
    if (reduceInCopies(draft, reduction)) continue;
    for (const patterns::Update &update : reduction.updates) {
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
