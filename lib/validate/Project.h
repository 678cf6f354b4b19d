#pragma once

#include "validate/Toolchain.h"
#include "validate/Wrapper.h"

namespace pwadvise::validate {

/// The user's tree, which their own command builds: for each program in a fresh copy, always at the
/// same path. The tree itself is only read.
class Project {
public:
  /// Throws `Stop` if a copy of the tree would not do.
  Project(const Request &request, Destination destination);

  /// Builds with `texts`, if any, in place of the sources, and puts what the build made in the
  /// folder `program`. Returns the build's messages if it fails. Throws `Stop` if it evades the
  /// wrappers.
  std::optional<std::string> build(Wrapping wrapping, const Texts &texts, const Environment &more,
                                   const Path &program) const;

  /// Puts in `folder` the files that the programs run among, but for those that `original`
  /// replaces.
  void gatherFiles(const Path &original, const Path &folder) const;

  /// The C and C++ files, headers included.
  std::vector<Path> codeFiles() const;

  /// The current folder, relative to the root.
  const Path &startFolder() const { return start; }

private:
  Path copy() const { return scratch.path() / "build" / root.filename(); }
  Path inCopy(const Source &source) const;
  void layOut(const Texts &texts) const;
  void requireWrapped(const Journal &journal, const Texts &texts) const;
  void collect(const Path &from, const std::vector<Path> &chosen, const Path &to) const;

  const Request &request;
  const Destination destination;
  const Path root;
  const Path start;
  const std::vector<Path> entries;
  const ScratchFolder scratch;
};

} // namespace pwadvise::validate
