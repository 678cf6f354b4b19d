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

unsigned SourceFile::offsetOf(Position position) const {
  if (position.line > lineStarts.size()) return text.size();
  const unsigned start = lineStarts[std::max(position.line, 1U) - 1];
  return start + std::min<size_t>(std::max(position.column, 1U) - 1, lineAt(start).size());
}

std::string_view SourceFile::lineAt(unsigned offset) const {
  std::string_view rest = std::string_view(text).substr(startOfLine(offset));
  return rest.substr(0, rest.find_first_of("\r\n"));
}

bool isVisible(const Visibility &visibility, Span place) {
  if (visibility.empty() || !place.file || !place.file->isInput) return true;
  auto found = visibility.find(place.file);
  return found != visibility.end() && found->second <= place.begin;
}

bool hasWord(std::string_view text, const std::string &word) {
  auto isLetter = [](char c) { return llvm::isAlnum(c) || c == '_'; };
  auto findFrom = [&](size_t at) { return llvm::StringRef(text).find(word, at); };
  for (size_t at = findFrom(0); at != llvm::StringRef::npos; at = findFrom(at + 1))
    if ((at == 0 || !isLetter(text[at - 1])) &&
        (at + word.size() == text.size() || !isLetter(text[at + word.size()])))
      return true;
  return false;
}

std::set<std::string> wordsIn(std::string_view text) {
  auto isLetter = [](char c) { return llvm::isAlnum(c) || c == '_' || !llvm::isASCII(c); };
  std::set<std::string> words;
  for (llvm::StringRef rest = text; !rest.empty();) {
    const char first = rest.front();
    if (rest.starts_with("//")) {
      rest = rest.split('\n').second;
    } else if (rest.consume_front("/*")) {
      rest = rest.split("*/").second;
    } else if (first == '"' || first == '\'') {
      size_t end = 1;
      while (end < rest.size() && rest[end] != first && rest[end] != '\n')
        end += rest[end] == '\\' ? 2 : 1;
      rest = rest.substr(end + 1);
    } else {
      // A number may have a quote between its digits.
      const llvm::StringRef word = rest.take_while(
          [&](char c) { return isLetter(c) || (c == '\'' && llvm::isDigit(first)); });
      if (!word.empty() && !llvm::isDigit(first)) words.insert(word.str());
      rest = rest.drop_front(std::max<size_t>(word.size(), 1));
    }
  }
  return words;
}

bool SourceFile::uses(const std::string &word) const {
  auto [known, isNew] = wordsSought.try_emplace(word);
  if (isNew)
    known->second = hasWord(text, word) || llvm::any_of(neighbours, [&](const SourceFile *other) {
                      return hasWord(other->text, word);
                    });
  return known->second;
}

std::string unusedName(const SourceFile &file, std::string_view text,
                       const std::vector<std::string> &taken) {
  auto isUsed = [&](const std::string &name) {
    return llvm::is_contained(taken, name) || file.uses(name);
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
