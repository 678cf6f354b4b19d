#pragma once

#include "llvm/Support/Error.h"

#include <nlohmann/json.hpp>
#include <optional>

namespace pwadvise::lsp {

using Json = nlohmann::json;

/// Cuts a stream of bytes into messages.
class Reader {
public:
  void add(std::string_view bytes) { buffer += bytes; }

  /// The next message, or why it cannot be read. Nothing until more bytes come.
  std::optional<llvm::Expected<Json>> next();

private:
  std::string buffer;
  std::optional<size_t> length; ///< Of the content that comes next, once its header has.
  size_t unwanted = 0;          ///< What is yet to come of a message that was refused.
};

/// Compact, and valid whatever bytes its strings hold.
std::string textOf(const Json &json);

/// False if the other end has gone.
bool writeAll(int descriptor, std::string_view bytes);

/// Adds to `bytes` what one read gives. False at the end of the stream.
bool readSome(int descriptor, std::string &bytes);

/// To standard output.
bool send(Json message);

} // namespace pwadvise::lsp
