#include "analysis/Distances.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::analysis {
namespace {

/// Beyond this, a front is too flat to hold many points.
constexpr int64_t LargestFactor = 1024;

} // namespace

std::optional<Axis> axisOf(Context &context, const Loop &loop) {
  const Counter &counter = *loop.counter;
  if (!counter.first.mentions(isInner) && !counter.bound.mentions(isInner))
    return Axis{&loop, counter.first, counter.step, loop.turns()};

  Formula around = 1;
  for (const Loop *outer = loop.parent; outer; outer = outer->parent)
    around = around && outer->range;
  Formula runs = exists(isInner, around && loop.range);
  int64_t sign = loop.isAscending() ? 1 : -1;
  std::optional<Formula> first = context.solver.least(counter.first * sign, around, runs),
                         last = context.solver.least(counter.bound * -sign, around, runs);
  if (!first || !last) return std::nullopt;
  return Axis{&loop, *first * sign, Integer(sign), 1 - *last - *first, false};
}

Formula weighted(const Factors &factors, llvm::ArrayRef<Formula> values) {
  Formula sum;
  for (auto [factor, value] : llvm::zip(factors, values)) sum = sum + value * factor;
  return sum;
}

Distances noDistances(Context &context, size_t dimensions) {
  Distances none;
  while (none.parts.size() < dimensions)
    none.parts.emplace_back(context.symbols.fresh(Symbol::Kind::Entry, nullptr, 0));
  return none;
}

Formula distancesOf(Context &context, const Nest &nest, llvm::ArrayRef<Axis> axes, size_t level,
                    const Dependence &dependence, const Distances &distances) {
  Formula apart = dependence.meetIf && knownAbout(context, nest, dependence.meetIf);
  for (auto [axis, part] : llvm::zip(axes, distances.parts)) {
    Formula index = *axis.loop->index;
    apart = apart &&
            equal(part * axis.step, context.symbols.twin(index, axes[level].loop->depth) - index);
  }
  Formula projected = exists(
      [&](const Symbol &symbol) { return !llvm::is_contained(distances.parts, Formula(symbol)); },
      apart);
  return context.solver.simplify(projected, 1).value_or(projected);
}

std::optional<Factors> leastFactors(Solver &solver, const Distances &distances, size_t dimensions,
                                    int64_t margin) {
  Factors factors(dimensions);
  factors.back() = 1;
  // A factor matters only to the distances that begin at its axis or further out.
  for (size_t level = dimensions - 1; level-- > 0;) {
    Formula carried = distances.condition && less(0, distances.parts[level]);
    for (const Formula &outer : llvm::ArrayRef(distances.parts).take_front(level))
      carried = carried && equal(outer, 0);
    auto isEnough = [&](int64_t factor) {
      factors[level] = factor;
      return solver.isImpossible(carried && less(weighted(factors, distances.parts), margin));
    };
    int64_t tooSmall = -1, enough = 0;
    for (; !isEnough(enough); enough = std::max<int64_t>(1, 2 * enough)) {
      if (enough >= LargestFactor) return std::nullopt;
      tooSmall = enough;
    }
    while (tooSmall + 1 < enough) {
      int64_t middle = (tooSmall + enough) / 2;
      (isEnough(middle) ? enough : tooSmall) = middle;
    }
    factors[level] = enough;
  }
  return factors;
}

} // namespace pwadvise::analysis
