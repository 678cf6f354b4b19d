#pragma once

#include "model/Diagnostic.h"
#include "model/Program.h"

namespace pwadvise::frontend {

/// Gives each loop and function the assumptions that comments before it state:
///
///   /* pwadvise: assume distinct(index), extent(x, n + 1) */
///
/// Returns a warning for each such comment that has no effect.
std::vector<Diagnostic> readAnnotations(Program &program);

} // namespace pwadvise::frontend
