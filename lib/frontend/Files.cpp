#include "frontend/Files.h"

#include "model/Diagnostic.h"
#include "model/Limits.h"
#include "model/Unicode.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace pwadvise::frontend {
namespace {

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;
using llvm::StringRef;

constexpr uint64_t MostBytes = uint64_t(limits::FileMiB) << 20;

class OrdinaryFiles : public llvm::vfs::ProxyFileSystem {
public:
  OrdinaryFiles() : ProxyFileSystem(llvm::vfs::getRealFileSystem()) {}

  llvm::ErrorOr<std::unique_ptr<llvm::vfs::File>>
  openFileForRead(const llvm::Twine &name) override {
    llvm::ErrorOr<llvm::vfs::Status> found = status(name);
    if (!found) return found.getError();
    if (found->isOther()) return std::errc::operation_not_supported;
    if (found->getSize() > MostBytes) return std::errc::file_too_large;
    return ProxyFileSystem::openFileForRead(name);
  }
};

bool isFortranName(StringRef name) {
  return llvm::is_contained({".f", ".for", ".ftn", ".fpp", ".f77", ".f90", ".f95", ".f03", ".f08"},
                            path::extension(name).lower());
}

bool isUtf16(StringRef bytes) { return llvm::hasUTF16ByteOrderMark({bytes.data(), bytes.size()}); }

} // namespace

std::string realPathOf(StringRef name) {
  llvm::SmallString<128> real;
  if (!fs::real_path(name, real)) return real.str().str();
  llvm::SmallString<128> absolute(name);
  if (fs::make_absolute(absolute) || !path::has_relative_path(absolute)) return name.str();
  real = realPathOf(path::parent_path(absolute));
  path::append(real, path::filename(absolute));
  path::remove_dots(real, /*remove_dot_dot=*/true);
  return real.str().str();
}

std::string nameFromHere(StringRef name) {
  name.consume_front(realPathOf(".") + "/");
  return name.str();
}

bool isBelow(StringRef name, StringRef folder) {
  return name.consume_front(folder.rtrim('/')) && (name.empty() || name.starts_with('/'));
}

bool isSourceName(StringRef name) {
  return llvm::is_contained({".c", ".C", ".cc", ".cp", ".cpp", ".cxx", ".c++"},
                            path::extension(name));
}

bool isHeaderName(StringRef name) {
  return llvm::is_contained({".h", ".hh", ".hpp", ".hxx"}, path::extension(name));
}

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> ordinaryFiles() {
  return llvm::makeIntrusiveRefCnt<OrdinaryFiles>();
}

llvm::Expected<std::string> readBytes(const std::string &name) {
  auto buffer = ordinaryFiles()->getBufferForFile(name);
  if (buffer) return (*buffer)->getBuffer().str();
  const std::error_code error = buffer.getError();
  if (error == std::errc::operation_not_supported || error == std::errc::is_a_directory)
    return llvm::createStringError(quote(name) + " is not a file");
  if (error == std::errc::file_too_large)
    return llvm::createStringError(
        llvm::formatv("{0} is larger than the limit of {1} MiB", quote(name), limits::FileMiB));
  return llvm::createStringError("cannot read " + quote(name) + ": " + error.message());
}

llvm::Expected<std::string> readText(const std::string &name) {
  llvm::Expected<std::string> bytes = readBytes(name);
  if (!bytes) return bytes;
  StringRef text = *bytes;
  text.consume_front(ByteOrderMark);
  if (std::string converted;
      isUtf16(text) && llvm::convertUTF16ToUTF8String({text.data(), text.size()}, converted))
    return converted;
  if (text.contains('\0'))
    return llvm::createStringError(quote(name) + " is a binary file, not text");
  return text.str();
}

std::string problemWithSource(const std::string &name, bool hasLanguage) {
  llvm::Expected<std::string> bytes = readBytes(name);
  if (!bytes) return toString(bytes.takeError());
  if (isUtf16(*bytes))
    return quote(name) + " is in UTF-16, which compilers do not read; save it as UTF-8";
  // A compiler lets a stray null byte pass.
  const StringRef start = StringRef(*bytes).take_front(4096);
  if (llvm::count_if(start, [](char c) { return c >= 0 && c < '\t'; }) > 2)
    return quote(name) + " is a binary file, not C or C++ source";
  if (hasLanguage) return "";
  if (isFortranName(name)) return quote(name) + " is Fortran; pwadvise reads only C and C++";
  if (isSourceName(name) || isHeaderName(name) || name.ends_with(".i")) return "";
  return quote(name) + " is not named like C or C++ source; add '-- -x c' or '-- -x c++' if it is";
}

} // namespace pwadvise::frontend
