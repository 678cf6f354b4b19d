#pragma once

#include "patterns/Verdict.h"

namespace pwadvise::patterns {

/// Finds the statements that add up the totals of the loop's scans. They run first and alone, so
/// they must not need a running value.
std::optional<Obstacle> sliceTotals(analysis::Context &context, Verdict &verdict);

} // namespace pwadvise::patterns
