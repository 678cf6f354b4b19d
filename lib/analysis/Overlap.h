#pragma once

#include "analysis/Dependence.h"
#include "analysis/PointsTo.h"

namespace pwadvise::analysis {

/// The variable or the first element that `base` is, if it can be named.
const Expr *placeOf(Context &context, const Base &base);

/// How far the bases of two groups of accesses in `nest` are known to be different memory.
Separation separationOf(Context &context, const Nest &nest, const Accesses &a, const Accesses &b);

} // namespace pwadvise::analysis
