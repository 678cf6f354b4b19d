#pragma once

#include "analysis/Distances.h"
#include "patterns/Parallelism.h"

namespace pwadvise::patterns {

/// Loops that lie one in the other, as a space of points that may run in any order which keeps
/// `carried`. Before each inner loop there may be a *prologue* that only sets temporaries, and that
/// can therefore run again for every point:
///
///   for (i = 1; i < n; i++) {
///     double *row = a + i * n;
///     for (j = 1; j < n; j++) row[j] += row[j - 1] + row[j - n];
///   }
struct Band {
  std::vector<analysis::Axis> axes;
  /// What is private to a point, or combined from all. A selection needs each run of the innermost
  /// loop in order.
  Parallelism parallelism;
  std::vector<std::vector<analysis::Dependence>> carried; ///< By each axis.
};

using Chain = std::vector<const analysis::Loop *>;

/// The root, and each counted loop that ends the body of the one before and is its only loop.
Chain chainOf(const analysis::Nest &nest);

/// The band of `loops`, which begin such a chain, unless a variable ties its points together.
std::optional<Band> bandOf(analysis::Context &context, const analysis::Nest &nest,
                           llvm::ArrayRef<const analysis::Loop *> loops, const Options &options);

} // namespace pwadvise::patterns
