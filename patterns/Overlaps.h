#pragma once

#include "patterns/Verdict.h"

namespace pwadvise::patterns {

/// Adds a test for each two bases, or rows of one, that may be the same memory, if either is
/// written.
std::optional<Obstacle> guardOverlaps(analysis::Context &context, Verdict &verdict,
                                      const Options &options);

} // namespace pwadvise::patterns
