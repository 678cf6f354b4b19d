#pragma once

#include <string>
#include <string_view>

// Source files may hold any bytes. Here, each byte that is no part of UTF-8 is a letter of Latin-1.

namespace pwadvise {

inline constexpr std::string_view ByteOrderMark = "\xEF\xBB\xBF";

std::string asUtf8(std::string_view bytes);

/// In the units by which editors count.
size_t utf16Length(std::string_view bytes);

/// How many of the bytes make up so many of those units.
size_t bytesOfUtf16(std::string_view bytes, size_t units);

} // namespace pwadvise
