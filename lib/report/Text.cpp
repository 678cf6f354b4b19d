#include "report/Text.h"

#include "emit/Edit.h"
#include "report/Overview.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <map>

namespace pwadvise::report {
namespace {

constexpr size_t LongestExcerpt = 400;

struct Style {
  const char *name;
  const char *colour;
};

constexpr Style NoteStyle = {"note", "\033[1;36m"};
constexpr const char *Bold = "\033[1m", *Green = "\033[1;32m";

Style styleOf(Severity severity) {
  switch (severity) {
  case Severity::Remark: return {"remark", "\033[1;34m"};
  case Severity::Warning: return {"warning", "\033[1;35m"};
  case Severity::Error: break;
  }
  return {"error", "\033[1;31m"};
}

/// Source text may hold anything, and a terminal obeys control characters.
std::string printable(std::string_view text) {
  std::string out(text);
  for (char &byte : out)
    if (byte != '\t' && (static_cast<unsigned char>(byte) < ' ' || byte == '\x7f')) byte = ' ';
  return out;
}

struct Writer {
  bool isColoured;
  std::string out;

  void paint(const char *colour, const std::string &text) {
    out += isColoured ? colour + text + "\033[0m" : text;
  }

  void message(Span span, Style style, const std::string &text) {
    if (span.file) {
      Position at = span.file->positionOf(span.begin);
      paint(Bold, llvm::formatv("{0}:{1}:{2}: ", span.file->name, at.line, at.column));
    }
    paint(style.colour, std::string(style.name) + ": ");
    if (style.name == NoteStyle.name)
      out += printable(text);
    else
      paint(Bold, printable(text));
    out += '\n';
  }

  /// Shows the lines that `fix` touches, as they would be.
  void fix(const Fix &fix) {
    message(fix.edits.front().span, NoteStyle, "fix: " + fix.message);
    for (llvm::ArrayRef<Edit> rest = fix.edits; !rest.empty();) {
      const SourceFile &file = *rest.front().span.file;
      auto endOfLine = [&](const Edit &edit) {
        return static_cast<unsigned>(
            std::min(file.text.find_first_of("\r\n", edit.span.end), file.text.size()));
      };
      size_t size = 1;
      while (size < rest.size() && rest[size].span.file == &file &&
             rest[size].span.begin <= endOfLine(rest[size - 1]))
        ++size;
      const std::string text = emit::applied(
          {&file, file.startOfLine(rest.front().span.begin), endOfLine(rest[size - 1])},
          rest.take_front(size).vec());
      rest = rest.drop_front(size);
      if (text.size() > LongestExcerpt) continue;
      for (llvm::StringRef line : llvm::split(text, '\n')) {
        out += "      | ";
        paint(Green, printable(line.rtrim('\r')));
        out += '\n';
      }
    }
  }

  void excerpt(Span span) {
    if (!span.file) return;
    std::string_view line = span.file->lineAt(span.begin);
    if (line.size() > LongestExcerpt) return;
    size_t start = span.begin - span.file->startOfLine(span.begin);
    std::string margin, marks;
    for (size_t at = 0; at < std::min(line.size(), start + span.end - span.begin); ++at) {
      if ((line[at] & 0xC0) == 0x80) continue; // The rest of a UTF-8 character.
      if (at < start)
        margin += line[at] == '\t' ? '\t' : ' ';
      else
        marks += '~';
    }
    out += llvm::formatv("{0,5} | {1}\n      | {2}", span.file->positionOf(span.begin).line,
                         printable(line), margin);
    paint(Green, marks.replace(0, 1, "^"));
    out += '\n';
  }
};

std::string savingsOf(const Report &report) {
  constexpr size_t MostRanked = 10;
  std::multimap<double, const LoopSummary *, std::greater<>> ranked;
  for (const LoopSummary &loop : report.loops)
    if (loop.benefit) ranked.emplace(*loop.benefit, &loop);
  if (ranked.size() < 2) return "";
  std::string text = report.isMeasured
                         ? "estimated time saved in the run that was measured:\n"
                         : "estimated time saved, if each size that is not known is 1000:\n";
  size_t count = 0;
  for (const auto &[seconds, loop] : ranked) {
    if (++count > MostRanked) break;
    text += llvm::formatv("{0,12:F3} ms  {1} in {2}\n", seconds * 1e3, placeOf(loop->keyword),
                          quote(loop->function));
  }
  return text;
}

} // namespace

std::string tallyOf(const CheckSummary &checked, const std::vector<Diagnostic> &defects) {
  auto countOf = [&](Severity severity) {
    return std::ranges::count(defects, severity, &Diagnostic::severity);
  };
  if (checked.directives == 0 && defects.empty()) return "no OpenMP or OpenACC directives";
  std::string text = counted(checked.directives, "directive") + ": " +
                     counted(countOf(Severity::Error), "error") + ", " +
                     counted(countOf(Severity::Warning), "warning");
  if (auto gaps = countOf(Severity::Remark))
    text += ", " + std::to_string(gaps) + " not checked in full";
  if (checked.errorsLeft && countOf(Severity::Error) > 0)
    text += "; " + counted(*checked.errorsLeft, "error") + " left after the fixes";
  return text;
}

std::string toText(llvm::ArrayRef<Diagnostic> diagnostics, bool isColoured) {
  Writer writer{isColoured};
  for (const Diagnostic &diagnostic : diagnostics) {
    writer.message(diagnostic.span, styleOf(diagnostic.severity),
                   diagnostic.message + " [" + diagnostic.id + "]");
    writer.excerpt(diagnostic.span);
    for (const Note &note : diagnostic.notes) {
      writer.message(note.span.file ? note.span : diagnostic.span, NoteStyle, note.message);
      writer.excerpt(note.span);
      for (const std::string &line : note.picture) writer.out += "      | " + line + "\n";
    }
    for (const Fix &fix : diagnostic.fixes) writer.fix(fix);
  }
  return writer.out;
}

std::string toText(const Report &report, bool isColoured) {
  std::string text = toText(report.diagnostics, isColoured);
  if (report.checked) return text + tallyOf(*report.checked, report.diagnostics) + "\n";
  if (report.coverage.sources == 0) return text;
  if (report.isMeasured) text += toRankingText(report) + "\n";
  return text + savingsOf(report) + tallyOf(report.loops) + "\n";
}

} // namespace pwadvise::report
