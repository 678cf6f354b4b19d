#pragma once

#include "frontend/Frontend.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace pwadvise::frontend {

/// The inputs that a compile_commands.json describes: `files`, or all its C and C++ sources if that
/// is empty. `location` is the file or its folder. A source that is compiled twice has the flags of
/// the first time, and the paths in them are made absolute.
llvm::Expected<std::vector<Input>> readDatabase(const std::string &location,
                                                llvm::ArrayRef<std::string> files);

} // namespace pwadvise::frontend
