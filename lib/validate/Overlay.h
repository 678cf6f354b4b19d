#pragma once

#include "validate/Files.h"
#include "validate/Request.h"

namespace pwadvise::validate {

/// A stand-in for the file system in which some sources have new texts. Each finds there the
/// headers that it does at home, or their new texts.
class Overlay {
public:
  /// `texts` has one entry for each of `sources`, or none at all.
  Overlay(const std::vector<Source> &sources, const Texts &texts);

  /// What has a compiler read `source` here, with `flags`.
  std::vector<std::string> argumentsFor(const Source &source, std::vector<std::string> flags) const;

  /// Throws `Stop` if that compiler has reached the old text of a header after all, through a link
  /// or an absolute path.
  void requireUsed(const Source &source) const;

  /// A compiler's messages, with the files' own paths.
  std::string withUsersPaths(const std::string &messages) const;

private:
  Path standInFor(const Path &file) const;
  Path root() const { return scratch.path() / "root"; }
  Path dependencies() const { return scratch.path() / "dependencies"; }

  const ScratchFolder scratch;
  std::vector<Path> edited;
  bool hasHeaders = false;
};

} // namespace pwadvise::validate
