#pragma once

#include "frontend/Project.h"

#include "llvm/Support/Error.h"

namespace pwadvise::frontend {

/// Turns the commands of a build, which may be for any compiler, into flags for Clang. It keeps
/// those that give the source its meaning, and none that loads a plugin or writes a file. It runs
/// nothing.
class CommandReader {
public:
  /// `words` compile `source` in `directory`. The paths in the result are absolute.
  llvm::Expected<Flags> flagsOf(const std::vector<std::string> &words, const std::string &directory,
                                const std::string &source);

private:
  bool isAccepted(const std::string &flag, bool isCxx);

  std::map<std::pair<std::string, bool>, bool> accepted;
};

} // namespace pwadvise::frontend
