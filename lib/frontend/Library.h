#pragma once

#include "model/Program.h"

#include "llvm/ADT/StringRef.h"

namespace pwadvise::frontend {

/// What the C or C++ standard says of the library function with this unqualified name.
LibraryRole roleOfLibraryFunction(llvm::StringRef name);

/// The size of the MPI datatype with this name, if it is a plain one.
std::optional<int64_t> bytesOfMpiType(llvm::StringRef name);

/// Whether CUDA has a function of this name, and standard C has not.
bool isCudaMathName(llvm::StringRef name);

} // namespace pwadvise::frontend
