#include "lsp/Transport.h"

#include "model/Limits.h"
#include "model/Unicode.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FormatVariadic.h"

#include <unistd.h>

namespace pwadvise::lsp {
namespace {

using llvm::StringRef;

constexpr size_t MostHeaderBytes = 8 << 10;
/// Copying and printing a value recurse.
constexpr int MostDepth = 100;

llvm::Expected<Json> parse(std::string_view content) {
  bool isTooDeep = false;
  auto watch = [&](int depth, Json::parse_event_t, Json &) {
    return !(isTooDeep |= depth > MostDepth);
  };
  Json json = Json::parse(asUtf8(content), watch, /*allow_exceptions=*/false);
  if (isTooDeep) return llvm::createStringError("the message is nested too deeply");
  if (json.is_discarded()) return llvm::createStringError("the message is not JSON");
  return json;
}

/// The field is sought anywhere in its line, so as to find the way back after a wrong length.
std::optional<size_t> lengthIn(StringRef header) {
  constexpr StringRef Field = "content-length:";
  const size_t at = header.rfind_insensitive(Field);
  if (at == StringRef::npos) return std::nullopt;
  size_t length = 0;
  const StringRef value = header.drop_front(at + Field.size()).split('\n').first.trim();
  return value.getAsInteger(10, length) ? std::nullopt : std::optional(length);
}

} // namespace

std::optional<llvm::Expected<Json>> Reader::next() {
  const size_t skipped = std::min(unwanted, buffer.size());
  buffer.erase(0, skipped);
  unwanted -= skipped;
  if (!length) {
    const size_t end = std::min(buffer.find("\n\r\n"), buffer.find("\n\n"));
    if (end == std::string::npos && buffer.size() <= MostHeaderBytes) return std::nullopt;
    if (end != std::string::npos) length = lengthIn(StringRef(buffer).take_front(end));
    buffer.erase(0, end == std::string::npos ? end : buffer.find('\n', end + 1) + 1);
    if (!length) return llvm::createStringError("the message has no Content-Length");
  }
  if (*length > limits::MessageMiB << 20) {
    unwanted = *std::exchange(length, std::nullopt);
    return llvm::createStringError(
        llvm::formatv("the message is larger than the limit of {0} MiB", limits::MessageMiB));
  }
  if (buffer.size() < *length) return std::nullopt;
  llvm::Expected<Json> message = parse(std::string_view(buffer).substr(0, *length));
  buffer.erase(0, *std::exchange(length, std::nullopt));
  return message;
}

std::string textOf(const Json &json) {
  return json.dump(-1, ' ', false, Json::error_handler_t::replace);
}

bool writeAll(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count =
        llvm::sys::RetryAfterSignal(-1, ::write, descriptor, bytes.data(), bytes.size());
    if (count < 0) return false;
    bytes.remove_prefix(count);
  }
  return true;
}

bool readSome(int descriptor, std::string &bytes) {
  std::array<char, 1 << 16> block;
  const ssize_t count =
      llvm::sys::RetryAfterSignal(-1, ::read, descriptor, block.data(), block.size());
  if (count > 0) bytes.append(block.data(), count);
  return count > 0;
}

bool send(Json message) {
  message["jsonrpc"] = "2.0";
  const std::string content = textOf(message);
  return writeAll(STDOUT_FILENO,
                  "Content-Length: " + std::to_string(content.size()) + "\r\n\r\n" + content);
}

} // namespace pwadvise::lsp
