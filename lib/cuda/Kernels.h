#pragma once

#include "cuda/Types.h"
#include "plan/Kernel.h"

namespace pwadvise::cuda {

/// The `__global__` functions of one nest, and the launchers that the host calls.
std::string kernelsOf(const plan::Kernel &kernel, const Types &types);

/// For the names that only its function knows.
inline std::string ownNamespaceOf(const plan::Kernel &kernel) { return kernel.launcher + "_scope"; }

/// What stands before each launch's arguments.
inline constexpr const char *Chevrons = "<<<pw_grid.blocks, pw_grid.threads>>>";

} // namespace pwadvise::cuda
