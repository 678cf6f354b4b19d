#include "plan/Headers.h"

#include "analysis/Facts.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::plan {

using namespace analysis;

bool isGuarded(const Draft &draft, const patterns::Parallelism &parallelism) {
  return llvm::all_of(parallelism.requirements,
                      [&](const Requirement &each) { return draft.isKnown(each.condition); });
}

bool isRectangular(const Loop &loop, const Loop *around) {
  if (!startsCounter(loop)) return false;
  auto changes = [&](const Symbol &symbol) {
    return isInner(symbol) && (!around || symbol.depth > around->depth);
  };
  if (loop.counter->first.mentions(changes) || loop.counter->bound.mentions(changes)) return false;
  auto isUnsafe = [&](const Expr &part) {
    for (const Loop *outer = loop.parent; outer != around; outer = outer->parent)
      if (part.variable == outer->counter->variable) return true;
    return false;
  };
  return !anyExpr(*loop.stmt->expr, isUnsafe) &&
         !anyExpr(*withoutBraces(*loop.stmt->init).expr, [&](const Expr &part) {
           return part.variable != loop.counter->variable && isUnsafe(part);
         });
}

Formula isCountable(const Loop &loop, Target target) {
  const Counter &counter = *loop.counter;
  const Type &type = *counter.variable->type;
  Formula distance =
      (counter.bound - counter.first) * (loop.isAscending() ? 1 : -1) + abs(counter.step);
  Formula fits = lessEqual(
      distance, mostOf({.kind = Type::Kind::Integer, .bytes = type.bytes, .isSigned = true}));
  if (type.bytes < 4) return loop.runs() && (type.isSigned ? fits : 1);
  bool mayBeFar = today(fits).isFalse() ||
                  (type.isSigned ? abs(counter.step) >= LongStep && !counter.first.constant()
                                 : isOpenAcc(target));
  return type.bytes == 4 && mayBeFar ? fits : 1;
}

bool isMiscounted(const Loop &loop, Target target) {
  return loop.counter->hasWiderBound || !isCountable(loop, target).isTrue();
}

bool isOnePerIteration(const Access &access, llvm::ArrayRef<const Loop *> loops) {
  return access.domain == loops.back()->domain() && access.place->is(Expr::Kind::Element) &&
         access.place->operands.size() == 2 &&
         llvm::all_of(loops, [&](const Loop *loop) { return access.follows(*loop); });
}

bool fitsInt(const Draft &draft, llvm::ArrayRef<const Loop *> loops) {
  // The program itself numbers the iterations in an `int`, or has a declared element for each.
  for (const Access &access : draft.nest().accesses) {
    if (!isOnePerIteration(access, loops)) continue;
    uint64_t bytes = access.base.object ? access.base.object->type->bytes : 0;
    if (bytes > 0 && bytes / access.place->type->bytes <= INT32_MAX) return true;
    if (access.path.size() == 1 && !isAffineIn(access.path[0].index, isInner) &&
        (*access.place)[1].type->bytes == 4)
      return true;
  }
  Formula count = 1, runs = 1;
  for (const Loop *loop : loops) {
    const Counter &counter = *loop->counter;
    count = count * ((counter.bound - counter.first) * (loop->isAscending() ? 1 : -1) + 1);
    runs = runs && today(loop->runs());
  }
  return draft.context.solver.implies(today(factsAt(draft.context, *draft.verdict.loop, count)) &&
                                          runs,
                                      lessEqual(today(count), INT32_MAX));
}

} // namespace pwadvise::plan
