#include "report/Filter.h"

#include "report/Catalogue.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace pwadvise::report {
namespace {

using llvm::StringRef;

constexpr unsigned Unclosed = -1;

/// The first and last of the lines that backslashes join to `line`, as they do a long directive.
std::pair<unsigned, unsigned> joinedTo(const SourceFile &file, unsigned line) {
  auto continues = [&](unsigned number) {
    return file.lineAt(file.offsetOf({number, 1})).ends_with('\\') &&
           file.offsetOf({number + 1, 1}) < file.text.size();
  };
  unsigned first = line, last = line;
  while (first > 1 && continues(first - 1)) --first;
  while (continues(last)) ++last;
  return {first, last};
}

} // namespace

bool matchesGlob(StringRef glob, StringRef text) {
  llvm::SmallVector<StringRef> parts;
  glob.split(parts, '*');
  if (parts.size() == 1) return glob == text;
  if (!text.consume_front(parts.front()) || !text.consume_back(parts.back())) return false;
  return llvm::all_of(llvm::ArrayRef(parts).drop_front().drop_back(), [&](StringRef part) {
    const size_t at = text.find(part);
    if (at != StringRef::npos) text = text.drop_front(at + part.size());
    return at != StringRef::npos;
  });
}

void Checks::add(StringRef list) {
  llvm::SmallVector<StringRef> words;
  llvm::SplitString(list, words, ", \t\r\n");
  if (!words.empty() && !words.front().starts_with('-')) globs.emplace_back("*", false);
  for (StringRef word : words) {
    const bool isWanted = !word.consume_front("-");
    globs.emplace_back(word, isWanted);
  }
}

bool Checks::has(StringRef id) const {
  for (const auto &[glob, isWanted] : llvm::reverse(globs))
    if (matchesGlob(glob, id)) return isWanted;
  return true;
}

std::optional<std::string> Checks::unknownGlob() const {
  for (const std::string &glob : llvm::make_first_range(globs))
    if (llvm::none_of(catalogue(), [&](const Entry &each) { return matchesGlob(glob, each.id); }))
      return glob;
  return std::nullopt;
}

std::vector<Suppressions::Mark> Suppressions::marksIn(const SourceFile &file) {
  std::vector<Mark> all;
  for (const Span &comment : file.comments)
    for (StringRef rest = comment.text(); rest.contains("NOLINT");) {
      rest = rest.split("NOLINT").second;
      const unsigned line = file.positionOf(rest.data() - file.text.data() - 1).line;
      const StringRef kind = rest.take_while(llvm::isAlnum);
      rest = rest.drop_front(kind.size());
      Mark mark{comment, rest.consume_front("(") ? rest.split(')').first.str() : "*"};
      mark.ids.add("-*," + mark.list);
      if (kind == "END") {
        auto open = llvm::find_if(llvm::reverse(all), [&](const Mark &each) {
          return each.lastLine == Unclosed && each.list == mark.list;
        });
        if (open != all.rend()) open->lastLine = line;
      } else if (kind == "BEGIN") {
        mark.firstLine = line, mark.lastLine = Unclosed;
        all.push_back(mark);
      } else if (kind.empty() || kind == "NEXTLINE") {
        std::tie(mark.firstLine, mark.lastLine) = joinedTo(file, line + !kind.empty());
        all.push_back(mark);
      }
    }
  return all;
}

std::optional<Span> Suppressions::of(StringRef id, Span place) {
  if (!place.file) return std::nullopt;
  auto [known, isNew] = marks.try_emplace(place.file);
  if (isNew) known->second = marksIn(*place.file);
  const unsigned line = place.file->positionOf(place.begin).line;
  for (const Mark &mark : known->second)
    if (mark.firstLine <= line && line <= mark.lastLine && mark.ids.has(id)) return mark.comment;
  return std::nullopt;
}

void keepWanted(std::vector<Diagnostic> &diagnostics, const Checks &checks) {
  Suppressions suppressions;
  std::set<std::pair<const SourceFile *, unsigned>> silenced;
  std::erase_if(diagnostics, [&](const Diagnostic &each) {
    if (each.id == "compile-error") return false;
    const std::pair place(each.span.file, each.span.begin);
    // A defect is reported at its directive, but people mark the access.
    auto isMarked = [&](const Note &note) { return suppressions.of(each.id, note.span); };
    if (suppressions.of(each.id, each.span) ||
        (each.severity != Severity::Remark && llvm::any_of(each.notes, isMarked)))
      return silenced.insert(place), true;
    // There is no need to tell the user of the comment on this very loop.
    return !checks.has(each.id) || (each.id == "suppressed" && silenced.contains(place));
  });
}

} // namespace pwadvise::report
