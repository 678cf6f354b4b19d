#pragma once

#include <map>
#include <string>
#include <vector>

namespace pwadvise::tool {

/// Which sources may include a header, going by their text alone. All paths are real.
class Includers {
public:
  /// Reads the code below `root`, and the files `others` wherever they are.
  Includers(const std::string &root, const std::vector<std::string> &others);

  /// Directly, or through other headers.
  std::vector<std::string> of(const std::string &header) const;

  /// False if there was too much below the root to read it all.
  bool isComplete() const { return hasReadAll; }

private:
  struct Inclusion {
    std::string includer, name;
  };

  void read(const std::string &path);

  std::multimap<std::string, Inclusion> byFileName;
  bool hasReadAll = true;
};

/// The deepest folder that holds `path`, and is `folder` or above it.
std::string commonFolder(const std::string &folder, const std::string &path);

} // namespace pwadvise::tool
