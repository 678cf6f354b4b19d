#pragma once

#include "analysis/Dependence.h"

namespace pwadvise::analysis {

/// One loop of a band, with its iterations numbered from 0. If its bounds depend on the loops
/// around it, these are the numbers of a box that holds them all.
struct Axis {
  const Loop *loop;
  Formula origin; ///< The counter is `origin + step * turn`.
  Integer step;
  Formula count;
  bool isRectangular = true;
};

std::optional<Axis> axisOf(Context &context, const Loop &loop);

using Factors = std::vector<int64_t>;

/// The sum of each factor times its value.
Formula weighted(const Factors &factors, llvm::ArrayRef<Formula> values);

/// A set of vectors that are lexicographically positive or zero: from a point, or a tile, to those
/// that must come after it.
struct Distances {
  std::vector<Formula> parts; ///< A symbol for each axis.
  Formula condition;
};

/// No distances yet, in so many dimensions.
Distances noDistances(Context &context, size_t dimensions);

/// The condition on `distances.parts` that the axis at `level` carries `dependence` so far.
Formula distancesOf(Context &context, const Nest &nest, llvm::ArrayRef<Axis> axes, size_t level,
                    const Dependence &dependence, const Distances &distances);

/// The least factors, none negative and the last 1, by which the first `dimensions` parts of every
/// distance add up to `margin` or more, unless they are all zero.
///
/// For (1, -1) and (0, 1), margin 0 gives the skew `i + j` that allows rectangular tiles, and
/// margin 1 gives the front `2 * i + j`.
std::optional<Factors> leastFactors(Solver &solver, const Distances &distances, size_t dimensions,
                                    int64_t margin);

} // namespace pwadvise::analysis
