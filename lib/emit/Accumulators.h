#pragma once

#include "plan/Kernel.h"

namespace pwadvise::emit {

/// `edits`, and those that put variables in the place of elements for the length of a loop:
///
///   __typeof__(c[i][j]) c_value = c[i][j];
///   for (k = 0; k < n; k++) c_value += a[i][k] * b[k][j];
///   c[i][j] = c_value;
std::vector<Edit> withAccumulators(const std::vector<plan::Accumulator> &accumulators,
                                   std::vector<Edit> edits);

} // namespace pwadvise::emit
