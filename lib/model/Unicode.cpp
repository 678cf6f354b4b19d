#include "model/Unicode.h"

#include "llvm/Support/ConvertUTF.h"

namespace pwadvise {
namespace {

/// Of the character with which `bytes` begin.
size_t firstLength(std::string_view bytes) {
  const auto *start = reinterpret_cast<const llvm::UTF8 *>(bytes.data());
  return *start >= 0x80 && llvm::isLegalUTF8Sequence(start, start + bytes.size())
             ? llvm::getNumBytesForUTF8(*start)
             : 1;
}

size_t unitsFor(size_t length) { return length == 4 ? 2 : 1; }

} // namespace

std::string asUtf8(std::string_view bytes) {
  std::string text;
  for (size_t length = 0; !bytes.empty(); bytes.remove_prefix(length)) {
    length = firstLength(bytes);
    const auto first = static_cast<unsigned char>(bytes.front());
    if (length > 1 || first < 0x80)
      text += bytes.substr(0, length);
    else
      text += {static_cast<char>(0xC0 | first >> 6), static_cast<char>(first & 0xBF)};
  }
  return text;
}

size_t utf16Length(std::string_view bytes) {
  size_t units = 0;
  for (size_t length = 0; !bytes.empty(); bytes.remove_prefix(length))
    units += unitsFor(length = firstLength(bytes));
  return units;
}

size_t bytesOfUtf16(std::string_view bytes, size_t units) {
  size_t at = 0;
  while (at < bytes.size()) {
    const size_t length = firstLength(bytes.substr(at));
    if (unitsFor(length) > units) break;
    units -= unitsFor(length);
    at += length;
  }
  return at;
}

} // namespace pwadvise
