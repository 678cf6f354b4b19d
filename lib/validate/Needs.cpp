#include "validate/Needs.h"

#include "validate/Process.h"
#include "validate/Tree.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>

namespace fs = std::filesystem;

namespace pwadvise::validate {
namespace {

/// What only building takes, even in a folder that is named.
bool isForBuilding(const Path &entry) {
  return isSourceName(entry) || isHeaderName(entry) || llvm::is_contained(entry, "CMakeFiles") ||
         llvm::is_contained({".o", ".a", ".d", ".lo", ".gch", ".pch"}, entry.extension());
}

void copyFollowingLinks(const Path &source, const Path &copy) {
  fs::create_directories(copy.parent_path());
  if (std::error_code loops; fs::is_regular_file(source, loops) || fs::is_directory(source, loops))
    fs::copy(source, copy, fs::copy_options::recursive | fs::copy_options::skip_existing);
}

} // namespace

Needs::Needs(const Request &request, Path start) : start(std::move(start)) {
  read(request.settings.runCommand);
  read(request.settings.runArguments);
  for (const std::string &file : request.project.bundledFiles) mention(file);
}

void Needs::mention(const Path &word) {
  const Path path = (start / word).lexically_normal();
  const Path entry = path.has_filename() ? path : path.parent_path();
  if (word.empty() || entry == start || entry == ".") return;
  names.insert(entry.filename());
  if (entry.is_relative() && *entry.begin() != "..") paths.insert(entry);
}

void Needs::read(std::string_view shellText) {
  for (llvm::StringRef line : llvm::split(shellText, '\n')) {
    if (line.ltrim().starts_with('#')) continue;
    llvm::StringRef previous;
    const std::vector<std::string> words = splitWords(line).value_or(std::vector{line.str()});
    for (llvm::StringRef word : words) {
      // To enter a folder is not to need all that is in it.
      if (std::exchange(previous, word) == "cd") continue;
      mention(word.str());
      llvm::SmallVector<llvm::StringRef> pieces;
      llvm::SplitString(word, pieces, " \t;&|<>()=,*?`'\"");
      for (llvm::StringRef piece : pieces) mention(piece.str());
    }
  }
}

bool Needs::isNamed(const Path &entry) const {
  if (names.contains(entry.filename())) return true;
  return !isForBuilding(entry) &&
         llvm::any_of(entry, [&](const Path &folder) { return names.contains(folder); });
}

void Needs::readScripts(const Path &root, const std::vector<Path> &entries) {
  for (std::size_t known = 0; known != names.size();) {
    known = names.size();
    for (const Path &entry : entries)
      if (isNamed(entry) && kindOf(root / entry) == FileKind::Script) read(readFile(root / entry));
  }
}

void Needs::copy(const Path &from, const std::vector<Path> &entries, const Path &to,
                 bool areBuilt) const {
  const bool takesAllPrograms =
      areBuilt && llvm::none_of(entries, [&](const Path &entry) {
        return isNamed(entry) && kindOf(from / entry) == FileKind::Executable;
      });
  fs::create_directories(to);
  for (const Path &entry : entries) {
    const FileKind kind = kindOf(from / entry);
    const bool isProgram =
        kind == FileKind::Library || (kind == FileKind::Executable && takesAllPrograms);
    if (fs::is_directory(fs::symlink_status(from / entry))) {
      if (!isForBuilding(entry)) fs::create_directories(to / entry);
    } else if (isNamed(entry) || (isProgram && !isForBuilding(entry))) {
      copyFollowingLinks(from / entry, to / entry);
    } else if (fs::is_symlink(from / entry)) {
      for (const Path &path : paths)
        if (isWithin(path, entry)) copyFollowingLinks(from / path, to / path);
    }
  }
}

} // namespace pwadvise::validate
