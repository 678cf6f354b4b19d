#pragma once

#include "analysis/Dependence.h"
#include "analysis/PointsTo.h"

namespace pwadvise::analysis {

/// How far the bases of two groups of accesses in `nest` are known to be different memory.
Separation separationOf(const Context &context, const Nest &nest, const Accesses &a,
                        const Accesses &b);

} // namespace pwadvise::analysis
