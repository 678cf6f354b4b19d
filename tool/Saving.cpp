#include "tool/Saving.h"

#include "model/Diagnostic.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

#include <csignal>
#include <list>
#include <unistd.h>

namespace pwadvise::tool {
namespace {

namespace fs = llvm::sys::fs;

/// A file's new text, which waits beside it.
class Replacement {
public:
  Replacement(fs::TempFile temporary, std::string path)
      : temporary(std::move(temporary)), path(std::move(path)) {}
  Replacement(const Replacement &) = delete;
  ~Replacement() {
    consumeError(temporary.discard());
    if (hasBackup) unlink(backup().c_str());
  }

  llvm::Error fill(const std::string &text) {
    if (fs::file_status old; !fs::status(path, old)) {
      // Only root can give a file away, and for anyone else it is no reason to stop.
      std::ignore = fs::changeFileOwnership(temporary.FD, old.getUser(), old.getGroup());
      if (std::error_code error = fs::setPermissions(temporary.FD, old.permissions()))
        return cannotWrite(path, error.message());
    }
    std::signal(SIGXFSZ, SIG_IGN); // A quota is then an error like any other.
    llvm::raw_fd_ostream stream(temporary.FD, /*shouldClose=*/false);
    stream << text;
    if (llvm::Error error = flush(stream, path)) return error;
    // A file server may not say until now that it is full.
    if (fsync(temporary.FD) != 0 && errno != EINVAL) return cannotWrite(path, std::strerror(errno));
    return llvm::Error::success();
  }

  llvm::Error make() {
    isNew = !fs::exists(path);
    hasBackup = link(path.c_str(), backup().c_str()) == 0;
    if (std::error_code error = fs::rename(temporary.TmpName, path))
      return cannotWrite(path, error.message());
    isMade = true;
    return llvm::Error::success();
  }

  void undo() {
    if (isMade && isNew) unlink(path.c_str());
    if (isMade && std::exchange(hasBackup, false)) std::ignore = fs::rename(backup(), path);
  }

private:
  std::string backup() const { return stem + "-old"; }

  fs::TempFile temporary;
  const std::string path;
  const std::string stem = temporary.TmpName;
  bool isNew = false, hasBackup = false, isMade = false;
};

/// Such as /dev/null.
llvm::Error writeToDevice(const std::string &path, const std::string &text) {
  std::error_code error;
  llvm::raw_fd_ostream stream(path, error);
  if (error) return cannotWrite(path, error.message());
  stream << text;
  return flush(stream, path);
}

llvm::Error makeAll(std::list<Replacement> replacements) {
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_BLOCK, &all, &before);
  llvm::Error error = llvm::Error::success();
  for (Replacement &replacement : replacements)
    if (!error) error = replacement.make();
  for (Replacement &replacement : replacements)
    if (error) replacement.undo();
  replacements.clear();
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return error;
}

} // namespace

llvm::Error cannotWrite(const std::string &path, const std::string &cause) {
  return llvm::createStringError("cannot write " + quote(path) + ": " + cause);
}

llvm::Error flush(llvm::raw_fd_ostream &stream, const std::string &path) {
  stream.flush();
  std::error_code error = stream.error();
  stream.clear_error();
  return error ? cannotWrite(path, error.message()) : llvm::Error::success();
}

llvm::Error save(const Files &files) {
  std::list<Replacement> replacements;
  for (const auto &[path, text] : files) {
    const bool exists = fs::exists(path);
    if (exists && !fs::is_regular_file(path)) {
      if (llvm::Error error = writeToDevice(path, text)) return error;
      continue;
    }
    llvm::SmallString<128> real(path);
    if (exists && (fs::real_path(path, real) || !fs::can_write(path)))
      return cannotWrite(path, "Permission denied");
    llvm::SmallString<128> model = llvm::sys::path::parent_path(real);
    llvm::sys::path::append(model, ".pwadvise-%%%%%%%%");
    llvm::Expected<fs::TempFile> temporary = fs::TempFile::create(model);
    if (!temporary) return cannotWrite(path, toString(temporary.takeError()));
    if (llvm::Error error =
            replacements.emplace_back(std::move(*temporary), real.str().str()).fill(text))
      return error;
  }
  return makeAll(std::move(replacements));
}

} // namespace pwadvise::tool
