#pragma once

#include "emit/Layout.h"

#include "llvm/ADT/ArrayRef.h"

namespace pwadvise::emit {

/// Builds the text that replaces a statement, line by line, from new code and old.
class Printer {
public:
  /// Bytes of the text that came from the source.
  struct Copy {
    unsigned offset;
    Span source;
  };

  explicit Printer(const Layout &layout, unsigned levels = 0) : layout(layout), levels(levels) {}

  void line(const std::string &code);
  void lines(const Lines &code);
  void pragma(const Directive &directive) { line(layout.pragma(directive, levels)); }
  /// As `Layout::list` has it.
  void list(const std::string &opening, const Lines &items, const std::string &closing) {
    line(layout.list(opening, items, closing, levels));
  }
  /// A header, and a brace after it or not. What follows is inside it, until `close`.
  void open(const std::string &header, bool hasBraces = true);
  /// `ending` follows the brace.
  void close(const std::string &ending = "");
  /// The same for an `if` with a brace, and for its `else`.
  void openTest(const std::vector<std::string> &tests) { open(layout.test(tests, levels)); }
  void otherwise(const std::string &test = "");

  /// The source in `span`, after those of `edits` that lie in it, moved to this indentation.
  void copy(Span span, const std::vector<Edit> &edits = {});
  /// The header of `loop`, as by `open`.
  void openLike(const Stmt &loop, bool hasBraces);
  /// The same with a brace, and with `test` in place of its own.
  void openWithTest(const Stmt &loop, const std::string &test);
  /// What lies in the body of `loop` from one offset up to another, without the body's own braces.
  void copyFromBody(const Stmt &loop, unsigned from, unsigned to,
                    const std::vector<Edit> &edits = {});
  /// The whole body of the innermost of `loops`, and the comments that end those around it. It
  /// keeps its braces only if it declares a name that means something else in the loops.
  void copyBody(llvm::ArrayRef<const Stmt *> loops, const std::vector<Edit> &edits = {});
  /// Those inside a header that is not copied.
  void copyHeaderComments(const Stmt &loop);
  /// The comments between the headers of a perfect nest.
  void copyComments(llvm::ArrayRef<const Stmt *> loops);

  std::string text;
  std::vector<Copy> copies;

private:
  const Layout &layout;
  unsigned levels;
  std::vector<bool> braces;
};

/// Those of `edits` that lie in `span`.
std::vector<Edit> editsIn(Span span, std::vector<Edit> edits);

/// The text of `span` after those.
std::string editedText(Span span, const std::vector<Edit> &edits);

/// Puts `text` in the place of `span`, and of the edits in it.
void replace(Span span, const std::string &text, std::vector<Edit> &edits);

} // namespace pwadvise::emit
