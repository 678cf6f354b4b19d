#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace pwadvise::frontend {

/// A compiler's arguments, with no compiler name, input or output.
using Flags = std::vector<std::string>;

/// A source file and how it is compiled.
struct Input {
  std::string name; ///< As the user wrote it.
  Flags flags;
  std::string directory;         ///< Where its build compiles it, if that is known.
  std::vector<Flags> otherFlags; ///< For each further time that its build compiles it.
  std::string problem;           ///< Why it cannot be compiled, if that is known beforehand.
};

/// What is to be read in place of some files, by their `SourceFile::path`.
using Texts = std::map<std::string, std::string>;

/// The files that are read as one program.
struct Project {
  std::vector<Input> inputs;
  Texts texts;
  std::vector<std::string> others; ///< The paths of sources that its build has besides the inputs.
  /// Whether the header at a path is a part of it. If there is no such test, none is.
  std::function<bool(const std::string &)> ownsHeader;
  unsigned jobs = 1; ///< How many inputs are compiled at once.
  /// Is told how many compilations are done, of how many, and which was the last.
  std::function<void(size_t, size_t, const std::string &)> progress;
};

} // namespace pwadvise::frontend
