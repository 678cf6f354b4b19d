#pragma once

#include "model/Diagnostic.h"
#include "model/Stmt.h"

namespace pwadvise::patterns {

/// `for (i = 0, s = 0; ...)` becomes `s = 0; for (i = 0; ...)`, if that means the same.
std::vector<Fix> hoistingFromHeader(const Stmt &loop);

} // namespace pwadvise::patterns
