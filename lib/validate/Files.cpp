#include "validate/Files.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/raw_ostream.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <set>
#include <utility>
#include <vector>

namespace fs = std::filesystem;

namespace pwadvise::validate {
namespace {

constexpr std::string_view scratchPrefix = "pwadvise-", scratchSuffix = "XXXXXX";

/// A folder that may be entered but not listed gives no links.
void linkEntries(const Path &folder, const Path &standIn) {
  for (const auto &entry :
       fs::directory_iterator(folder, fs::directory_options::skip_permission_denied))
    fs::create_symlink(entry.path(), standIn / entry.path().filename());
}

/// Replaces a link to a folder by a folder of links, unless that is hidden or has too many entries.
bool detachFolder(const Path &link, std::size_t &entriesLeft) {
  const Path real = fs::read_symlink(link);
  if (link.filename().native().starts_with('.') || ScratchFolder::isOne(real)) return false;
  std::vector<Path> names;
  std::error_code error;
  for (fs::directory_iterator at(real, error), end; !error && at != end; at.increment(error)) {
    if (names.size() == entriesLeft) return false;
    names.push_back(at->path().filename());
  }
  if (error) return false;
  entriesLeft -= names.size();
  fs::remove(link);
  fs::create_directory(link);
  for (const Path &name : names) fs::create_symlink(real / name, link / name);
  return true;
}

} // namespace

std::string readFile(const Path &file) {
  auto buffer = llvm::MemoryBuffer::getFileAsStream(file.string());
  if (!buffer) throw std::system_error(buffer.getError(), "cannot read " + file.string());
  return (*buffer)->getBuffer().str();
}

void writeFile(const Path &file, std::string_view contents) {
  fs::remove(file);
  std::ofstream stream(file, std::ios::binary);
  stream << contents;
  stream.close();
  if (!stream)
    throw std::system_error(errno, std::generic_category(), "cannot write " + file.string());
}

std::string replaced(std::string_view text, std::string_view from, std::string_view to) {
  return llvm::join(llvm::split(text, from), to);
}

void removeTree(const Path &folder) {
  std::error_code error;
  fs::remove_all(folder, error);
  if (!error) return;
  for (const auto &entry : fs::recursive_directory_iterator(folder))
    if (fs::is_directory(entry.symlink_status()))
      fs::permissions(entry, fs::perms::owner_all, fs::perm_options::add);
  fs::remove_all(folder);
}

ScratchFolder::ScratchFolder(const Path &parent) {
  std::string name = (fs::canonical(parent) / scratchPrefix).concat(scratchSuffix);
  if (!mkdtemp(name.data()))
    throw std::system_error(errno, std::generic_category(), "cannot create " + name);
  folder = name;
}

ScratchFolder::~ScratchFolder() {
  try {
    removeTree(folder);
  } catch (const std::system_error &error) {
    llvm::errs() << "pwadvise: warning: " << error.what() << "\n";
  }
}

bool ScratchFolder::isOne(const Path &path) {
  const std::string name = path.filename();
  return name.starts_with(scratchPrefix) &&
         name.size() == scratchPrefix.size() + scratchSuffix.size() &&
         (fs::symlink_status(path).permissions() & fs::perms::all) == fs::perms::owner_all;
}

Path mirror(const Path &folder, const Path &root) {
  Path real = "/";
  Path standIn = root;
  fs::create_directories(standIn);
  if (fs::is_empty(standIn)) linkEntries(real, standIn);
  for (const Path &name : fs::canonical(folder).relative_path()) {
    real /= name;
    standIn /= name;
    if (fs::is_symlink(standIn)) fs::remove(standIn);
    if (fs::create_directory(standIn)) linkEntries(real, standIn);
  }
  return standIn;
}

void detachFiles(const Path &standIn) {
  std::uintmax_t bytesLeft = 64 << 20;
  std::size_t entriesLeft = 2000;
  for (std::vector<Path> level = {standIn}; !level.empty();) {
    std::vector<std::pair<std::uintmax_t, Path>> files;
    std::set<Path> folders;
    for (const Path &folder : std::exchange(level, {}))
      for (const auto &entry : fs::directory_iterator(folder)) {
        if (!entry.is_symlink()) continue;
        std::error_code other;
        if (const std::uintmax_t size = entry.file_size(other); !other)
          files.emplace_back(size, entry.path());
        else if (entry.is_directory(other))
          folders.insert(entry.path());
      }
    std::ranges::sort(files);
    for (const auto &[size, link] : files) {
      if (size > bytesLeft) break;
      bytesLeft -= size;
      const Path real = fs::read_symlink(link);
      fs::remove(link);
      std::error_code unreadable; // Then the program could not have read it either.
      fs::copy_file(real, link, unreadable);
    }
    for (const Path &link : folders)
      if (detachFolder(link, entriesLeft)) level.push_back(link);
  }
}

void detachPath(const Path &root, const Path &file) {
  Path reached = root;
  for (const Path &name : file) {
    reached /= name;
    if (!fs::is_symlink(reached)) continue;
    const Path real = fs::weakly_canonical(reached.parent_path() / fs::read_symlink(reached));
    if (real.native().starts_with((root / "").native())) {
      detachPath(root, real.lexically_relative(root));
      continue;
    }
    fs::remove(reached);
    if (fs::is_regular_file(real)) fs::copy_file(real, reached);
    if (!fs::is_directory(real)) continue;
    fs::create_directory(reached);
    linkEntries(real, reached);
    detachFiles(reached);
  }
}

} // namespace pwadvise::validate
