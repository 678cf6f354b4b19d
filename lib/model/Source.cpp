#include "model/Source.h"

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

} // namespace pwadvise
