#include "emit/Layout.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <map>

namespace pwadvise::emit {
namespace {

constexpr size_t Columns = 100;
/// How far the code that sets the style may lie on either side.
constexpr unsigned NearbyBytes = 2000;
constexpr llvm::StringLiteral Blanks = " \t";

llvm::StringRef indentOf(llvm::StringRef line) {
  return line.take_front(line.find_first_not_of(Blanks));
}

/// The commonest step to the right that a line of `code` takes from the line before.
std::string stepIn(llvm::StringRef code) {
  std::map<llvm::StringRef, unsigned> counts;
  llvm::StringRef previous;
  for (llvm::StringRef line : llvm::split(code, '\n')) {
    llvm::StringRef indent = indentOf(line), content = line.trim();
    if (content.empty() || content.starts_with("#") || content.starts_with("*")) continue;
    llvm::StringRef step = indent.starts_with(previous) ? indent.drop_front(previous.size()) : "";
    if (llvm::is_contained({"\t", "  ", "   ", "    "}, step)) ++counts[step];
    previous = indent;
  }
  return counts.empty() ? "" : llvm::max_element(counts, llvm::less_second())->first.str();
}

} // namespace

bool mustStay(std::string_view text, std::string_view previous, std::string_view line) {
  // White space after a backslash-newline may be inside a token.
  llvm::StringRef before = llvm::StringRef(previous).rtrim('\r');
  return (before.ends_with("\\") && !before.ends_with(" \\")) ||
         text.find("R\"") != std::string_view::npos || llvm::StringRef(line).trim().empty();
}

Layout::Layout(Span statement, Span scope) : statement(statement) {
  const SourceFile &file = *statement.file;
  size_t lineEnd = file.text.find('\n');
  newline =
      lineEnd != std::string::npos && lineEnd > 0 && file.text[lineEnd - 1] == '\r' ? "\r\n" : "\n";
  indent = indentOf(file.lineAt(statement.begin)).str();
  unsigned start = file.startOfLine(statement.begin);
  beginsLine = start + indent.size() == statement.begin &&
               !llvm::StringRef(file.text).take_front(start).rtrim("\r\n").ends_with("\\");
  unsigned nearby = file.startOfLine(start - std::min(start, NearbyBytes));
  scope.begin = std::clamp(nearby, scope.begin, scope.end);
  step = stepIn(scope.text().substr(0, 2UL * NearbyBytes));
  if (step.empty()) step = indent.starts_with('\t') ? "\t" : "  ";
}

std::string Layout::nextLine(unsigned levels) const {
  std::string text = newline + indent;
  while (levels-- > 0) text += step;
  return text;
}

std::string Layout::fill(const std::vector<std::string> &pieces, unsigned levels,
                         const std::string &lineEnd) const {
  std::string margin = nextLine(levels).substr(newline.size());
  size_t start = margin.size() + 3 * llvm::count(margin, '\t'), column = start;
  std::string text;
  for (const std::string &piece : pieces) {
    if (!text.empty() && column + piece.size() + 3 > Columns) {
      text += lineEnd + nextLine(levels) + "    ";
      column = start + 4;
    } else if (!text.empty()) {
      text += ' ';
      ++column;
    }
    text += piece;
    column += piece.size();
  }
  return text;
}

std::string Layout::pragma(const Directive &directive, unsigned levels) const {
  Directive pieces;
  for (const std::string &clause : directive) {
    // A clause stays on one line if any line can hold it.
    if (clause.size() + indent.size() + step.size() * levels + 7 <= Columns) {
      pieces.push_back(clause);
      continue;
    }
    for (llvm::StringRef rest = clause; !rest.empty();) {
      bool isTest = llvm::StringRef(clause).starts_with("if(");
      size_t comma = isTest ? std::min(rest.find("&& "), rest.find("|| ")) : rest.find(", ");
      pieces.push_back(
          rest.take_front(comma == llvm::StringRef::npos ? comma : comma + 1 + isTest).str());
      rest = rest.drop_front(pieces.back().size()).ltrim();
    }
  }
  pieces.front().insert(0, "#pragma ");
  return fill(pieces, levels, " \\");
}

std::string Layout::conjunction(const std::string &opening, const std::vector<std::string> &tests,
                                const std::string &closing, unsigned levels) const {
  std::vector<std::string> pieces = tests;
  for (std::string &piece : pieces) piece += &piece == &pieces.back() ? closing : " &&";
  pieces.front().insert(0, opening);
  return fill(pieces, levels, "");
}

std::string Layout::test(const std::vector<std::string> &tests, unsigned levels) const {
  return conjunction("if (", tests, ")", levels);
}

Edit Layout::linesBefore(const Lines &lines) const {
  unsigned at = statement.begin;
  while (!beginsLine && Blanks.contains(statement.file->text[at - 1])) --at;
  return {pointAt(*statement.file, at),
          (beginsLine ? "" : nextLine()) + llvm::join(lines, nextLine()) + nextLine()};
}

std::pair<Edit, Edit> Layout::enclosing(const Lines &before, const Lines &after) const {
  const SourceFile &file = *statement.file;
  unsigned levels = !beginsLine;
  Span gap = pointAt(file, statement.begin);
  while (!beginsLine && Blanks.contains(file.text[gap.begin - 1])) --gap.begin;
  std::string opening = beginsLine ? "{" : " {", closing;
  for (const std::string &line : before) opening += nextLine(levels) + shifted(line, levels);
  for (const std::string &line : after) closing += nextLine(levels) + shifted(line, levels);
  return {{gap, opening + nextLine(levels)},
          {pointAt(file, statement.end), closing + nextLine() + "}"}};
}

unsigned Layout::endOfComment() const {
  const SourceFile &file = *statement.file;
  unsigned end = statement.end;
  for (const Span &comment : file.comments)
    if (comment.begin >= end && comment.begin == file.text.find_first_not_of(Blanks, end) &&
        comment.text().find('\n') == std::string_view::npos)
      end = comment.end;
  return end;
}

Edit Layout::linesAfter(const Lines &lines) const {
  const SourceFile &file = *statement.file;
  unsigned end = endOfComment();
  bool endsLine = file.text.find_first_not_of(Blanks, end) == file.text.find_first_of("\r\n", end);
  return {pointAt(file, endsLine ? end : statement.end),
          nextLine() + llvm::join(lines, nextLine()) + (endsLine ? "" : nextLine())};
}

std::string Layout::list(const std::string &opening, const std::vector<std::string> &items,
                         const std::string &closing, unsigned levels) const {
  std::vector<std::string> pieces = items;
  if (pieces.empty()) return opening + closing;
  for (std::string &piece : pieces) piece += &piece == &pieces.back() ? closing : ",";
  pieces.front().insert(0, opening);
  return fill(pieces, levels, "");
}

unsigned Layout::startOfComments() const {
  const SourceFile &file = *statement.file;
  unsigned start = statement.begin;
  for (const Span &comment : llvm::reverse(file.comments))
    if (comment.end <= start && file.text.find_first_not_of(" \t\r\n", comment.end) == start &&
        file.positionOf(comment.end).line + 1 == file.positionOf(start).line &&
        file.startOfLine(comment.begin) + indent.size() == comment.begin)
      start = comment.begin;
  return start;
}

std::string Layout::shifted(const std::string &text, unsigned levels) const {
  std::string out, shift = nextLine(levels).substr(newline.size() + indent.size());

  llvm::StringRef previous;
  for (llvm::StringRef line : llvm::split(text, '\n')) {
    bool isFirst = line.data() == text.data(), stays = isFirst || mustStay(text, previous, line);
    size_t tabs = stays ? 0 : line.find_first_not_of('\t');
    out += llvm::join_items("", isFirst ? "" : "\n", line.take_front(tabs), stays ? "" : shift,
                            line.drop_front(tabs));
    previous = line;
  }
  return out;
}

Lines Layout::braced(const std::string &opening, const Lines &lines) const {
  Lines all = {opening.empty() ? "{" : opening + " {"};
  for (const std::string &line : lines) all.push_back(step + line);
  all.emplace_back("}");
  return all;
}

Edit Layout::insert(const Directive &directive, unsigned levels) const {
  Span at = {statement.file, statement.begin, statement.begin, true};
  if (beginsLine) return {at, pragma(directive, levels) + nextLine()};
  while (Blanks.contains(statement.file->text[at.begin - 1])) --at.begin;
  return {at, nextLine(1) + pragma(directive, levels + 1) + nextLine(1)};
}

} // namespace pwadvise::emit
