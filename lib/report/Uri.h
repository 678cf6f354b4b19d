#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace pwadvise::report {

/// An absolute path as a `file:` URI, and a relative one as a relative reference.
std::string uriOf(std::string_view path);

/// The path of a `file:` URI on this machine.
std::optional<std::string> pathOfUri(std::string_view uri);

} // namespace pwadvise::report
