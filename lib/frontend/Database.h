#pragma once

#include "frontend/Command.h"

namespace pwadvise::frontend {

/// A compile_commands.json.
class Database {
public:
  /// `location` is the file or its folder.
  static llvm::Expected<Database> read(const std::string &location);

  /// The real paths of the files that it compiles, in whatever language, in its order.
  const std::vector<std::string> &paths() const { return order; }

  /// How it compiles the file, if it does.
  std::optional<Input> inputFor(const std::string &name);

  /// For a file that it does not have: the flags of the source that lies nearest.
  Input guessFor(const std::string &name);

  /// Each source's path, with the name of each header that its command has it include.
  std::multimap<std::string, std::string> forcedIncludes() const;

  const std::string &name() const { return file; }

private:
  struct Entry {
    std::string directory;
    std::vector<std::string> words;
  };

  Input inputOf(const std::string &name, const std::vector<Entry> &entries);

  std::string file;
  std::vector<std::string> order;
  std::map<std::string, std::vector<Entry>> byPath;
  CommandReader reader;
};

} // namespace pwadvise::frontend
