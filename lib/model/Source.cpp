#include "model/Source.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <algorithm>

namespace pwadvise {

std::string_view Span::text() const {
  return file ? std::string_view(file->text).substr(begin, end - begin) : std::string_view();
}

SourceFile::SourceFile(std::string name, std::string path, std::string text)
    : name(std::move(name)), path(std::move(path)), text(std::move(text)), lineStarts{0} {
  for (unsigned offset = 0; offset < this->text.size(); ++offset)
    if (this->text[offset] == '\n') lineStarts.push_back(offset + 1);
}

Position SourceFile::positionOf(unsigned offset) const {
  auto next = std::ranges::upper_bound(lineStarts, offset);
  return {static_cast<unsigned>(next - lineStarts.begin()), offset - next[-1] + 1};
}

unsigned SourceFile::startOfLine(unsigned offset) const {
  return lineStarts[positionOf(offset).line - 1];
}

std::string_view SourceFile::lineAt(unsigned offset) const {
  std::string_view rest = std::string_view(text).substr(startOfLine(offset));
  return rest.substr(0, rest.find_first_of("\r\n"));
}

std::string unusedName(const SourceFile &file, std::string_view text,
                       const std::vector<std::string> &taken) {
  auto isLetter = [](char c) { return llvm::isAlnum(c) || c == '_'; };
  auto isIn = [&](const std::string &code, const std::string &name) {
    for (size_t at = code.find(name); at != std::string::npos; at = code.find(name, at + 1))
      if ((at == 0 || !isLetter(code[at - 1])) && !isLetter(code[at + name.size()])) return true;
    return false;
  };
  auto isUsed = [&](const std::string &name) {
    return isIn(file.text, name) || llvm::is_contained(taken, name) ||
           llvm::any_of(file.headers,
                        [&](const SourceFile *header) { return isIn(header->text, name); });
  };
  std::string stem;
  for (char c : text)
    if (llvm::isAlnum(c))
      stem += c;
    else if (!stem.empty() && stem.back() != '_')
      stem += '_';
  if (stem.ends_with('_')) stem.pop_back();
  // A single word might be a keyword, or a name from a header.
  if (stem.find('_') == std::string::npos || isUsed(stem)) stem += "_local";
  std::string name = stem;
  for (int count = 2; isUsed(name); ++count) name = stem + std::to_string(count);
  return name;
}

} // namespace pwadvise
