#pragma once

#include "patterns/Band.h"

namespace pwadvise::patterns {

/// A band in which iterations depend on each other only through one of them, the pivot. Those
/// before it are independent, and so are those after it:
///
///   for (i = 0; i < n; i++)
///     for (j = 0; j < n; j++) d[i][j] = min(d[i][j], d[i][k] + d[k][j]);
struct Split {
  Band band;
  std::vector<std::optional<analysis::Formula>> pivots; ///< As turns, for the axes that need one.
};

std::optional<Split> splitOf(analysis::Context &context, const analysis::Nest &nest,
                             const Options &options);

} // namespace pwadvise::patterns
