#pragma once

#include "llvm/Support/Error.h"

#include <map>

namespace pwadvise::tool {

/// The new text of each path.
using Files = std::map<std::string, std::string>;

/// Changes all of the files or none. Each is written in full under another name before any is
/// renamed, and if a renaming fails those before it are undone.
llvm::Error save(const Files &files);

llvm::Error cannotWrite(const std::string &path, const std::string &cause);

/// Flushes, and says if anything that was written to the stream is lost.
llvm::Error flush(llvm::raw_fd_ostream &stream, const std::string &path);

} // namespace pwadvise::tool
