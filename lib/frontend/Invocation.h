#pragma once

#include "frontend/Project.h"
#include "model/Target.h"

#include "llvm/ADT/IntrusiveRefCntPtr.h"

#include <optional>

namespace clang {
class FileManager;
} // namespace clang

namespace pwadvise::frontend {

/// The command that has Clang read a file as a compiler for `target` would.
std::vector<std::string> commandFor(const std::string &name, const Flags &flags,
                                    std::optional<Target> target);

/// The files that such a command expects, with an empty one for each of `texts` that has never
/// been saved. A thread needs its own.
llvm::IntrusiveRefCntPtr<clang::FileManager> filesForClang(const Texts &texts);

/// A compiler's message, and the lines of one file to which it and its notes point.
struct Complaint {
  std::string message;
  std::vector<unsigned> lines;
};

/// The errors in `text`, which is C++. Lines are those that `#line` gives to the file `name`.
std::vector<Complaint> errorsInCxx(const std::string &text, const std::string &name,
                                   const Flags &flags);

/// Whether Clang has no objection to them.
bool areAccepted(const Flags &flags, bool isCxx);

} // namespace pwadvise::frontend
