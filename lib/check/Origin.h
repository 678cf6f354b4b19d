#pragma once

#include "analysis/Execution.h"

namespace pwadvise::check {

/// Whether `--emit` wrote the construct, under a run-time test of what could not be proved.
bool isGuardedByRewrite(const analysis::Construct &construct);

/// Whether the construct is in a function that `--emit` wrote to serve its rewrites.
bool isSupportCode(const analysis::Construct &construct);

/// Whether the construct uses a mutex that is not OpenMP's, and so may order anything.
bool usesOtherLocks(const analysis::Execution &execution, const analysis::Construct &construct);

} // namespace pwadvise::check
