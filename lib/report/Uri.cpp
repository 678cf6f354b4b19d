#include "report/Uri.h"

#include "llvm/ADT/StringExtras.h"

namespace pwadvise::report {

std::string uriOf(std::string_view path) {
  std::string uri = path.starts_with('/') ? "file://" : "";
  for (char c : path)
    if (llvm::isAlnum(c) || llvm::StringRef("/-._~").contains(c))
      uri += c;
    else
      uri += "%" + llvm::toHex(llvm::StringRef(&c, 1));
  return uri;
}

std::optional<std::string> pathOfUri(std::string_view uri) {
  llvm::StringRef rest = uri;
  if (!rest.consume_front_insensitive("file:")) return std::nullopt;
  if (rest.consume_front("//")) rest.consume_front("localhost");
  if (!rest.starts_with('/')) return std::nullopt;
  std::string path;
  for (size_t at = 0; at < rest.size(); ++at) {
    uint8_t byte = rest[at];
    if (byte == '%' && at + 2 < rest.size() &&
        llvm::tryGetHexFromNibbles(rest[at + 1], rest[at + 2], byte))
      at += 2;
    if (byte == 0) return std::nullopt;
    path += static_cast<char>(byte);
  }
  return path;
}

} // namespace pwadvise::report
