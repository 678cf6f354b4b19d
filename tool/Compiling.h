#pragma once

#include "tool/Attempt.h"

namespace pwadvise::tool {

/// Bars the loops whose CUDA would not compile, in the companion or in the user's own file, and
/// returns whether there were any. C is not quite C++, and a kernel may need what cannot be copied.
bool barUncompilable(const Attempt &made, const frontend::Project &project);

} // namespace pwadvise::tool
