#pragma once

#include "llvm/Support/Error.h"

#include <string>
#include <vector>

namespace pwadvise::tool {

struct Flags;

/// What a .pwadvise.yaml says, apart from the values of options. It can name no program to run.
struct Configuration {
  std::string file;   ///< Empty if there is none.
  std::string folder; ///< Real. Its paths start here.
  std::vector<std::string> checks;
  std::vector<std::string> excluded;
  std::vector<std::string> flags;
  std::string database;

  bool excludes(const std::string &path) const;
};

/// Reads the file that `flags` name, or else the nearest above one of `landmarks`, and gives its
/// values to the options that the command line has left out.
llvm::Expected<Configuration> configure(Flags &flags, const std::vector<std::string> &landmarks);

/// The nearest folder at or above `start` that has `name` in it.
std::optional<std::string> folderWith(const std::string &name, const std::string &start);

} // namespace pwadvise::tool
