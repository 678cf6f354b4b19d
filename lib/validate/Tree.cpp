#include "validate/Tree.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

#include <array>
#include <fstream>

#include <unistd.h>

namespace fs = std::filesystem;

namespace pwadvise::validate {
namespace {

void copyLink(const Path &link, const Path &root, const Path &copy) {
  std::error_code loops;
  const Path target = fs::weakly_canonical(link.parent_path() / fs::read_symlink(link), loops);
  if (loops) return;
  fs::create_symlink(
      isWithin(target, root) ? target.lexically_relative(link.parent_path()) : target, copy);
}

} // namespace

bool isWithin(const Path &path, const Path &folder) {
  const Path relative = path.lexically_normal().lexically_relative(folder);
  return !relative.empty() && *relative.begin() != "..";
}

std::vector<Path> listTree(const Path &root, llvm::function_ref<bool(const Path &)> isLeftOut) {
  std::vector<Path> entries;
  for (fs::recursive_directory_iterator at(root, fs::directory_options::skip_permission_denied),
       end;
       at != end; ++at) {
    if (isLeftOut && isLeftOut(at->path()))
      at.disable_recursion_pending();
    else
      entries.push_back(at->path().lexically_relative(root));
  }
  return entries;
}

void copyEntries(const Path &from, const std::vector<Path> &entries, const Path &to) {
  const Path root = fs::canonical(from);
  fs::create_directories(to);
  for (const Path &entry : entries) {
    const Path source = root / entry, copy = to / entry;
    const fs::file_status status = fs::symlink_status(source);
    if (fs::is_directory(status)) {
      fs::create_directories(copy);
      continue;
    }
    fs::create_directories(copy.parent_path());
    fs::remove_all(copy);
    if (fs::is_symlink(status)) copyLink(source, root, copy);
    // What cannot be read here could not be read by a build either.
    if (!fs::is_regular_file(status) || access(source.c_str(), R_OK) != 0) continue;
    fs::copy_file(source, copy);
    fs::last_write_time(copy, fs::last_write_time(source));
  }
}

bool isSourceName(const Path &file) {
  return llvm::is_contained({".c", ".C", ".cc", ".cp", ".cpp", ".cxx", ".c++"}, file.extension());
}

bool isHeaderName(const Path &file) {
  return llvm::is_contained({".h", ".hh", ".hpp", ".hxx", ".inc", ".inl"}, file.extension());
}

bool isLibraryName(const Path &file) {
  return file.extension() == ".so" || llvm::StringRef(file.filename()).contains(".so.");
}

FileKind kindOf(const Path &file) {
  if (std::error_code loops; !fs::is_regular_file(file, loops)) return FileKind::Other;
  std::array<char, 4> bytes = {};
  std::ifstream(file, std::ios::binary).read(bytes.data(), bytes.size());
  const llvm::StringRef start(bytes.data(), bytes.size());
  if (start.starts_with("#!") || llvm::is_contained({".sh", ".py"}, file.extension()))
    return FileKind::Script;
  if (start != "\177ELF") return FileKind::Other;
  if (isLibraryName(file)) return FileKind::Library;
  const bool mayRun = (fs::status(file).permissions() & fs::perms::owner_exec) != fs::perms::none;
  return mayRun ? FileKind::Executable : FileKind::Other;
}

} // namespace pwadvise::validate
