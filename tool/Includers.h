#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace pwadvise::tool {

/// Which sources may include a header, going by their text alone. All paths are real.
class Includers {
public:
  /// Reads the code below `root`, and the sources `others` wherever they are. `forced` has sources
  /// with the headers that their commands name.
  Includers(const std::string &root, const std::vector<std::string> &others,
            const std::multimap<std::string, std::string> &forced);

  /// Directly, or through other headers.
  std::vector<std::string> of(const std::string &header) const;

  /// False if there was too much below the root to read it all.
  bool isComplete() const;

private:
  void list(const std::filesystem::path &folder);
  void read(const std::string &path);
  void add(const std::string &includer, const std::string &name);

  std::multimap<std::string, std::string> includers; ///< By header.
  std::multimap<std::string, std::string> files;     ///< By their names.
  std::set<std::string> seen; ///< Folders that are listed, and files that are read.
  size_t entries = 0;
};

/// The deepest folder that holds `path`, and is `folder` or above it.
std::string commonFolder(const std::string &folder, const std::string &path);

} // namespace pwadvise::tool
