#pragma once

#include "model/Diagnostic.h"
#include "model/Stmt.h"

namespace pwadvise::patterns {

/// `for (i = 0, s = 0; ...)` becomes `s = 0; for (i = 0; ...)`, if that means the same.
std::vector<Fix> hoistingFromHeader(const Stmt &loop);

/// `y[k] = y[k] + a - b` becomes `y[k] += a - b`, which can be atomic. It rounds as a reduction
/// may.
std::vector<Fix> compoundingOf(const Stmt &update);

} // namespace pwadvise::patterns
