#include "validate/Files.h"

#include <llvm/Support/MemoryBuffer.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <fstream>
#include <vector>

namespace fs = std::filesystem;

namespace pwadvise::validate {
namespace {

/// A folder that may be entered but not listed gives no links.
void linkEntries(const Path &folder, const Path &standIn, const Path &except) {
  for (const auto &entry :
       fs::directory_iterator(folder, fs::directory_options::skip_permission_denied))
    if (entry.path().filename() != except)
      fs::create_symlink(entry.path(), standIn / entry.path().filename());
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

ScratchFolder::ScratchFolder() {
  std::string name = fs::canonical(fs::temp_directory_path()) / "pwadvise-XXXXXX";
  if (!mkdtemp(name.data()))
    throw std::system_error(errno, std::generic_category(), "cannot create " + name);
  folder = name;
}

ScratchFolder::~ScratchFolder() {
  std::error_code ignored;
  fs::remove_all(folder, ignored);
}

Path mirror(const Path &folder, const Path &root) {
  Path real = "/";
  Path standIn = root;
  fs::create_directories(standIn);
  for (const Path &name : fs::canonical(folder).relative_path()) {
    linkEntries(real, standIn, name);
    real /= name;
    standIn /= name;
    fs::create_directory(standIn);
  }
  linkEntries(real, standIn, {});
  return standIn;
}

void detachFiles(const Path &standIn) {
  std::vector<std::pair<std::uintmax_t, Path>> files;
  for (const auto &entry : fs::directory_iterator(standIn)) {
    std::error_code notAFile;
    const std::uintmax_t size = entry.file_size(notAFile);
    if (!notAFile && entry.is_symlink()) files.emplace_back(size, entry.path());
  }
  std::ranges::sort(files);

  std::uintmax_t budget = 64 << 20;
  for (const auto &[size, link] : files) {
    if (size > budget) break;
    budget -= size;
    const Path real = fs::read_symlink(link);
    fs::remove(link);
    std::error_code unreadable; // Then the program could not have read it either.
    fs::copy_file(real, link, unreadable);
  }
}

} // namespace pwadvise::validate
