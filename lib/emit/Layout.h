#pragma once

#include "emit/Edit.h"
#include "model/Program.h"

namespace pwadvise::emit {

/// A directive: the words after `#pragma`, in the pieces between which a line may break.
using Directive = std::vector<std::string>;

/// Lines of new code, without the indentation that they all share.
using Lines = std::vector<std::string>;

inline Span pointAt(const SourceFile &file, unsigned offset) {
  return {&file, offset, offset, true};
}

/// Whether to indent `line` of `text` anew would add blanks at its end, or change its meaning.
bool mustStay(std::string_view text, std::string_view previous, std::string_view line);

/// Writes new lines in the manner of the text around a statement.
class Layout {
public:
  /// `scope` is the function that holds `statement`.
  Layout(Span statement, Span scope);
  explicit Layout(const Stmt &stmt) : Layout(stmt.span, stmt.function->span) {}

  std::string newline; ///< The file's line ending.
  std::string indent;  ///< Of the line on which the statement begins.
  std::string step;    ///< One more level of indentation.
  bool beginsLine;     ///< Only white space comes before the statement on its line.

  /// A line ending, and the indentation of the statement plus `levels`.
  std::string nextLine(unsigned levels = 0) const;
  /// `#pragma` and the directive, wrapped for a line that is indented by `levels` more.
  std::string pragma(const Directive &directive, unsigned levels = 0) const;
  /// `if (a && b)`, likewise.
  std::string test(const std::vector<std::string> &tests, unsigned levels = 0) const;
  /// `opening`, the items with commas between them, and `closing`, likewise.
  std::string list(const std::string &opening, const std::vector<std::string> &items,
                   const std::string &closing, unsigned levels = 0) const;

  /// The same, with `&&` between them.
  std::string conjunction(const std::string &opening, const std::vector<std::string> &tests,
                          const std::string &closing, unsigned levels = 0) const;

  /// Puts lines of their own before the statement, or after it and any comment that ends its line.
  Edit linesBefore(const Lines &lines) const;
  Edit linesAfter(const Lines &lines) const;

  /// The same, with braces around all three.
  std::pair<Edit, Edit> enclosing(const Lines &before, const Lines &after) const;

  /// Where the statement ends, with any comment that follows it on its line.
  unsigned endOfComment() const;
  /// Where the comments begin that have the lines just above the statement to themselves.
  unsigned startOfComments() const;

  /// `text`, with all lines but the first moved right, unless that could change its meaning.
  std::string shifted(const std::string &text, unsigned levels) const;
  /// `opening {`, the lines one step to the right, and `}`.
  Lines braced(const std::string &opening, const Lines &lines) const;
  /// Puts the directive on a line of its own before the statement.
  Edit insert(const Directive &directive, unsigned levels = 0) const;

private:
  std::string fill(const std::vector<std::string> &pieces, unsigned levels,
                   const std::string &lineEnd) const;

  Span statement;
};

} // namespace pwadvise::emit
