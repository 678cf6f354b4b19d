#pragma once

#include "llvm/ADT/IntrusiveRefCntPtr.h"
#include "llvm/Support/Error.h"

namespace llvm::vfs {
class FileSystem;
} // namespace llvm::vfs

namespace pwadvise::frontend {

/// Absolute, and with links resolved as far as it leads anywhere.
std::string realPathOf(llvm::StringRef path);

/// A real path as the user would write it: from the current folder, if it lies below that.
std::string nameFromHere(llvm::StringRef path);

/// Whether one real path is another, or lies below it.
bool isBelow(llvm::StringRef path, llvm::StringRef folder);

// By the name alone.
bool isSourceName(llvm::StringRef name);
bool isHeaderName(llvm::StringRef name);

/// The disk, without devices, pipes and files past the limit, which could be read for ever.
llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> ordinaryFiles();

/// The bytes of an ordinary file.
llvm::Expected<std::string> readBytes(const std::string &name);

/// The same without a byte order mark, and in UTF-8 if they were in UTF-16.
llvm::Expected<std::string> readText(const std::string &name);

/// Why the file is no C or C++ source, or nothing. `hasLanguage` says that its name is no guide.
std::string problemWithSource(const std::string &name, bool hasLanguage);

} // namespace pwadvise::frontend
