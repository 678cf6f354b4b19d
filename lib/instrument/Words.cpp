#include "instrument/Words.h"

#include "llvm/ADT/StringExtras.h"

namespace pwadvise::instrument {

Words::Words(const SourceFile &file) : file(file) {
  std::map<size_t, size_t> skipped;
  for (const Span &comment : file.comments) skipped[comment.begin] = comment.end;
  for (const PreprocessorLine &line : file.preprocessorLines)
    if (line.kind != PreprocessorLine::Kind::Positional) skipped[line.span.begin] = line.span.end;

  const std::string_view text = file.text;
  auto isInName = [&](size_t at) {
    return at < text.size() && (llvm::isAlnum(text[at]) || text[at] == '_');
  };
  for (size_t at = 0, end = 1; at < text.size(); at = end++) {
    if (auto gap = skipped.find(at); gap != skipped.end()) {
      end = std::max(end, gap->second);
    } else if (!llvm::isSpace(text[at])) {
      while (isInName(at) && isInName(end)) end++;
      words.push_back(text.substr(at, end - at));
    }
  }
}

llvm::ArrayRef<std::string_view> Words::of(Span span) const {
  auto from = [&](unsigned offset) {
    return std::ranges::lower_bound(words, file.text.data() + offset, {}, &std::string_view::data);
  };
  return llvm::ArrayRef(words).slice(from(span.begin) - words.begin(),
                                     from(span.end) - from(span.begin));
}

} // namespace pwadvise::instrument
