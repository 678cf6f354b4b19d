#pragma once

#include "analysis/Context.h"
#include "analysis/Stretch.h"
#include "model/Diagnostic.h"

namespace pwadvise::plan {

/// A variable may have no value where the program does not use it:
///
///   double *extra;
///   if (wanted) extra = allocate(n);
///   for (i = 0; i < n; i++) if (wanted) extra[i] = 0;
///
/// A guard or a clause reads it regardless, and a compiler then takes `wanted` to be true. These
/// edits initialise each such variable of `code`. Fails if a declaration cannot be edited.
OrObstacle<std::vector<Edit>> initialisersFor(const analysis::Context &context,
                                              analysis::Stretch code);

} // namespace pwadvise::plan
