#pragma once

#include "analysis/Context.h"

namespace pwadvise::analysis {

/// Whether the code that `stmt` runs is past a limit on loops or conditions inside each other. The
/// time to analyse such code grows with the cube of their number, or faster.
std::optional<Obstacle> tangleIn(Context &context, const Stmt &stmt);

} // namespace pwadvise::analysis
