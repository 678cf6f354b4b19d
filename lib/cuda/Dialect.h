// What makes the user's text mean to nvcc what it meant to their own compiler.

#pragma once

#include "cuda/Slice.h"
#include "emit/Layout.h"

namespace pwadvise::cuda {

/// The `#include`s of the standard headers that the slice may rely on.
emit::Lines includesFor(const Slice &slice);

/// What goes before the slice, inside the companion's namespace.
emit::Lines adaptersFor(const Slice &slice, const std::vector<const plan::Kernel *> &kernels);

} // namespace pwadvise::cuda
