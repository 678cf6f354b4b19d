#pragma once

#include "validate/Files.h"

namespace pwadvise::validate {

/// The folder of a CUDA 12 toolkit. No other version will do: with CUDA 13's assembler, Clang 19
/// builds programs that its own runtime cannot load.
///
/// PWADVISE_CUDA decides if it is set. Otherwise the folder that scripts/install-cuda fills is
/// tried, and then the usual places. Throws `Stop` if there is none.
Path findCuda12();

/// The first nvcc in those places, of any version. Throws `Stop` if there is none.
Path findNvccProgram();

/// Its static runtime library.
Path findCudaRuntime();

bool isCuda12Assembler(const Path &ptxas);

} // namespace pwadvise::validate
