#pragma once

#include "validate/Files.h"
#include "validate/Request.h"

#include <set>

namespace pwadvise::validate {

/// What running a project takes, out of all its files and those that its build makes.
///
/// That is what the run command or `--bundle-file` names, what the scripts among those name in
/// turn, and shared libraries. If no executable is named, it is also every one that was built.
class Needs {
public:
  /// `start` is where the command runs, relative to the project's root.
  Needs(const Request &request, Path start);

  /// Copies the needed ones of `entries`, with files in place of links. Folders are all made, since
  /// the program may write in them.
  void copy(const Path &from, const std::vector<Path> &entries, const Path &to,
            bool areBuilt) const;

  /// Takes account of the scripts among `entries`. Comes before `copy`.
  void readScripts(const Path &root, const std::vector<Path> &entries);

private:
  void read(std::string_view shellText);
  void mention(const Path &word);
  bool isNamed(const Path &entry) const;

  const Path start;
  std::set<Path> names; ///< The last parts of paths, since a script may change folder.
  std::set<Path> paths; ///< From the root, for those that lie behind a link to a folder.
};

} // namespace pwadvise::validate
