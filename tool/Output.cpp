#include "tool/Output.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

namespace pwadvise::tool {
namespace {

namespace fs = llvm::sys::fs;

/// The new text of each path.
using Files = std::map<std::string, std::string>;

llvm::Error cannotWrite(const std::string &path, const std::string &cause) {
  return failure("cannot write " + quote(path) + ": " + cause);
}

llvm::Error flush(llvm::raw_fd_ostream &stream, const std::string &path) {
  stream.flush();
  std::error_code error = stream.error();
  stream.clear_error();
  return error ? cannotWrite(path, error.message()) : llvm::Error::success();
}

llvm::Expected<Files> inPlace(const std::vector<Rewrite> &rewrites) {
  Files files;
  for (const Rewrite &rewrite : rewrites) {
    if (rewrite.edits.empty()) continue;
    auto current = llvm::MemoryBuffer::getFile(rewrite.file->path);
    if (!current || (*current)->getBuffer() != rewrite.file->text)
      return cannotWrite(rewrite.file->name, "it has changed since it was read");
    files[rewrite.file->path] = rewrite.text();
  }
  return files;
}

llvm::Expected<Files> under(const std::string &output, const std::vector<Rewrite> &rewrites) {
  if (rewrites.size() == 1 && !output.ends_with('/') && !fs::is_directory(output))
    return Files{{output, rewrites.front().text()}};
  Files files;
  for (const Rewrite &rewrite : rewrites) {
    llvm::SmallString<128> path(output);
    llvm::sys::path::append(path, llvm::sys::path::filename(rewrite.file->name));
    if (!files.emplace(path.str(), rewrite.text()).second)
      return cannotWrite(path.str().str(), "two input files have that name");
  }
  if (std::error_code error = fs::create_directories(output))
    return cannotWrite(output, error.message());
  return files;
}

llvm::Error save(const Files &files) {
  std::vector<std::pair<fs::TempFile, std::string>> pending;
  auto cleanUp = llvm::make_scope_exit([&] {
    for (auto &[temporary, path] : pending) llvm::consumeError(temporary.discard());
  });
  for (const auto &[path, text] : files) {
    fs::file_status status;
    bool exists = !fs::status(path, status);
    if (exists && !fs::is_regular_file(status)) { // Such as /dev/null.
      std::error_code error;
      llvm::raw_fd_ostream stream(path, error);
      if (error) return cannotWrite(path, error.message());
      stream << text;
      if (llvm::Error failed = flush(stream, path)) return failed;
      continue;
    }
    llvm::SmallString<128> real(path);
    if (exists && (fs::real_path(path, real) || !fs::can_write(path)))
      return cannotWrite(path, "Permission denied");
    llvm::SmallString<128> model = llvm::sys::path::parent_path(real);
    llvm::sys::path::append(model, ".pwadvise-%%%%%%%%");
    llvm::Expected<fs::TempFile> temporary = fs::TempFile::create(model);
    if (!temporary) return cannotWrite(path, toString(temporary.takeError()));
    int descriptor = pending.emplace_back(std::move(*temporary), real.str()).first.FD;
    if (exists)
      if (std::error_code error = fs::setPermissions(descriptor, status.permissions()))
        return cannotWrite(path, error.message());
    llvm::raw_fd_ostream stream(descriptor, /*shouldClose=*/false);
    stream << text;
    if (llvm::Error failed = flush(stream, path)) return failed;
  }
  while (!pending.empty()) {
    auto [temporary, path] = std::move(pending.back());
    pending.pop_back();
    if (llvm::Error error = temporary.keep(path))
      return cannotWrite(path, toString(std::move(error)));
  }
  return llvm::Error::success();
}

} // namespace

llvm::Error deliver(const std::vector<Rewrite> &rewrites, const Options &options) {
  if (options.printsSource()) {
    for (const Rewrite &rewrite : rewrites)
      llvm::outs() << (options.showsDiff ? emit::unifiedDiff(*rewrite.file, rewrite.edits)
                                         : rewrite.text());
    return flush(llvm::outs(), "standard output");
  }
  if (!options.isInPlace && options.output.empty()) return llvm::Error::success();
  llvm::Expected<Files> files =
      options.isInPlace ? inPlace(rewrites) : under(options.output, rewrites);
  return files ? save(*files) : files.takeError();
}

} // namespace pwadvise::tool
