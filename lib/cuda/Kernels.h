#pragma once

#include "cuda/Types.h"
#include "plan/Kernel.h"

namespace pwadvise::cuda {

/// The `__global__` functions of one nest, and the launchers that the host calls.
std::string kernelsOf(const plan::Kernel &kernel, const Types &types);

/// Assertions that C++ lays out its data as C did. They hold only with today's flags.
std::string layoutChecksFor(const plan::Kernel &kernel, const Types &types);

} // namespace pwadvise::cuda
