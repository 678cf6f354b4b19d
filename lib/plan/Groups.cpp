// Decides what the CUDA threads that run one iteration together leave to their leader.

#include "plan/Tuner.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::plan {
namespace {

using namespace analysis;
using patterns::Scoped;
using Sharing = Scoped::Sharing;

bool isRootsTotal(const Draft &draft, const Variable *variable) {
  return llvm::any_of(draft.kernel.levels.front().scoped, [&](const Scoped &each) {
    return each.variable == variable && each.sharing == Sharing::Reduction;
  });
}

std::optional<SharedLoop> sharedLoopFor(const Draft &draft, const Level &level) {
  const Stmt &loop = *level.loop;
  const Counter &counter = *draft.nest().find(loop)->counter;
  const Stmt &init = withoutBraces(*loop.init);
  if (!loop.expr->is(Expr::Kind::Binary) || !isComparison(loop.expr->op) ||
      loop.expr->op == Operator::NotEqual || !loop.header.exact ||
      loadedVariable(withoutImplicitConversions((*loop.expr)[0])) != counter.variable)
    return std::nullopt;
  const Expr &first = init.variable ? *init.expr : (*init.expr)[1], &bound = (*loop.expr)[1];
  if (!first.span.exact || !bound.span.exact || first.span.end > bound.span.begin ||
      !loop.header.contains(first.span) || !loop.header.contains(bound.span) ||
      !withoutImplicitConversions(first).type->isIntegral() || !bound.type->isIntegral() ||
      first.is(Expr::Kind::List) || !isPure(bound))
    return std::nullopt;
  SharedLoop shared{&loop, counter.variable, &first, &bound, loop.expr->op, counter.step};
  for (const Scoped &scoped : level.scoped)
    if (scoped.sharing == Sharing::Reduction && !isRootsTotal(draft, scoped.variable))
      shared.totals.push_back(scoped);
  return shared;
}

class GroupPlanner {
public:
  GroupPlanner(const Draft &draft, Group &group)
      : draft(draft), kernel(draft.kernel), nest(draft.nest()), group(group) {}

  bool plan() {
    if (!llvm::all_of(nest.accesses, [&](const Access &access) { return admit(access); }))
      return false;
    // What only the leader runs must leave nothing in its own variables.
    for (const Access &access : nest.accesses)
      if (access.isWrite && llvm::is_contained(group.leaders, access.statement) &&
          (isKept(access) || (isOwn(access.base) && !isCallees(access.base))))
        return false;
    for (const auto &[base, accesses] : sharedAccessesIn(nest, nest.root()))
      group.synchronises |= !isOwn(base) && !isRootsTotal(draft, base.object) && writes(accesses) &&
                            isHandedOver(base, accesses);
    return true;
  }

private:
  const SharedLoop *sharedLoopAround(const Stmt *stmt) const {
    auto found = llvm::find_if(group.loops,
                               [&](const SharedLoop &each) { return each.loop->contains(stmt); });
    return found == group.loops.end() ? nullptr : &*found;
  }

  bool isOwn(const Base &base) const {
    return base.depth > 0 || (base.object && isOwnedByIteration(draft, *base.object));
  }
  bool isCallees(const Base &base) const {
    return base.object && (base.object->name.empty() ||
                           (base.depth > 0 && base.object->function != kernel.loop().function));
  }
  /// Whether an accumulator stands for it.
  bool isKept(const Access &access) const {
    return llvm::any_of(kernel.accumulators, [&](const Accumulator &each) {
      return llvm::is_contained(each.places, access.place);
    });
  }

  bool admit(const Access &access) {
    if (!access.isWrite || isKept(access)) return true;
    if (access.base.isUnknown()) return false;
    if (const SharedLoop *shared = sharedLoopAround(access.statement))
      return !isOwn(access.base) || access.base.isScalarVariable() ||
             access.base.depth >= nest.find(*shared->loop)->depth;
    if (isOwn(access.base)) return true;
    const Stmt &stmt = *access.statement;
    // The band's own headers are gone.
    if (draft.replaced.contains(access.place) && access.base.isScalarVariable() && stmt.isLoop())
      return true;
    if (!llvm::is_contained(group.leaders, &stmt)) group.leaders.push_back(&stmt);
    return stmt.is(Stmt::Kind::Expression) && stmt.span.exact && stmt.parent->init != &stmt &&
           !stmt.hasAttributes;
  }

  /// Whether one thread may touch an element after another has, and one of them write it.
  bool isHandedOver(const Base &base, const Accesses &accesses) const {
    if (llvm::all_of(accesses,
                     [&](const Access *access) {
                       return llvm::is_contained(kernel.atomicUpdates, access->statement);
                     }) &&
        draft.verdict.parallelism.arrayReductions.size() == 1 &&
        !draft.verdict.parallelism.arrayReductions.front().hasOtherAccesses)
      return false;
    const SharedLoop *only = sharedLoopAround(accesses.front()->statement);
    auto isAlike = [&](const Access *access) {
      if (isKept(*access)) return false;
      return only ? sharedLoopAround(access->statement) == only
                  : llvm::is_contained(group.leaders, access->statement);
    };
    const bool isRepeated =
        only && !llvm::is_contained(kernel.parallelLoops, enclosingLoop(*only->loop));
    return isRepeated || mayHaveTwin(draft, base) || !llvm::all_of(accesses, isAlike);
  }

  const Draft &draft;
  const Kernel &kernel;
  const Nest &nest;
  Group &group;
};

} // namespace

std::optional<Group> groupFor(const Draft &draft, const std::vector<Level> &levels) {
  Group group{draft.tuning->helpers};
  for (const Level &level : levels) {
    std::optional<SharedLoop> shared = sharedLoopFor(draft, level);
    if (!shared) return std::nullopt;
    group.loops.push_back(*shared);
  }
  return GroupPlanner(draft, group).plan() ? std::optional(group) : std::nullopt;
}

} // namespace pwadvise::plan
