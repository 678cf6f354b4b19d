#pragma once

#include "validate/Files.h"

#include <llvm/ADT/STLFunctionalExtras.h>

#include <vector>

namespace pwadvise::validate {

/// Whether `path` is `folder` or lies below it, going by their text.
bool isWithin(const Path &path, const Path &folder);

/// All that is below `root`, relative to it, with each folder before its entries. Links are not
/// followed. What `isLeftOut` accepts, given its whole path, is neither listed nor entered.
std::vector<Path> listTree(const Path &root,
                           llvm::function_ref<bool(const Path &)> isLeftOut = nullptr);

/// Copies `entries` of `from` over those of `to`, with their times. A link to something in `from`
/// comes to lead to its copy, and any other link to what it did. Sockets and pipes are left out.
void copyEntries(const Path &from, const std::vector<Path> &entries, const Path &to);

// By the name alone: a C or C++ source file, a header, and a shared library.
bool isSourceName(const Path &file);
bool isHeaderName(const Path &file);
bool isLibraryName(const Path &file);

enum class FileKind { Executable, Library, Script, Other };

/// Goes by the contents, and for a script also by the name.
FileKind kindOf(const Path &file);

} // namespace pwadvise::validate
