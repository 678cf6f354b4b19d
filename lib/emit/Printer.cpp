#include "emit/Printer.h"

#include "emit/Edit.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

#include <set>

namespace pwadvise::emit {
namespace {

constexpr size_t TabWidth = 8;

llvm::StringRef indentOf(llvm::StringRef line) { return line.drop_back(line.ltrim(" \t").size()); }

size_t widthOf(llvm::StringRef indent) {
  size_t width = 0;
  for (char blank : indent) width += blank == '\t' ? TabWidth - width % TabWidth : 1;
  return width;
}

/// The least indentation of the lines of `text`, if it begins at `start`.
llvm::StringRef marginOf(llvm::StringRef text, Span start) {
  std::optional<llvm::StringRef> margin;
  if (Layout(start, start).beginsLine) margin = indentOf(start.file->lineAt(start.begin));
  for (llvm::StringRef line : llvm::drop_begin(llvm::split(text, '\n')))
    if (!line.trim().empty() && !line.ltrim().starts_with('#') &&
        (!margin || widthOf(indentOf(line)) < widthOf(*margin)))
      margin = indentOf(line);
  return margin.value_or("");
}

bool hidesName(const Stmt &body, const Stmt &outermost) {
  std::set<std::string> own;
  for (const Stmt *child : body.children)
    for (const Stmt *part : child->children)
      if (part->variable) own.insert(part->variable->name);
  bool hides = body.declaresMore || llvm::any_of(body.children, std::mem_fn(&Stmt::declaresMore));
  Span before = outermost.span;
  before.end = body.span.begin;
  forEachExpr(body, [&](const Expr &expr) {
    hides |= expr.variable && own.contains(expr.variable->name) &&
             !body.contains(expr.variable->declaration);
  });
  return hides ||
         llvm::any_of(own, [&](const std::string &name) { return hasWord(before.text(), name); });
}

} // namespace

std::vector<Edit> editsIn(Span span, std::vector<Edit> edits) {
  std::erase_if(edits, [&](const Edit &edit) { return !span.contains(edit.span); });
  return edits;
}

std::string editedText(Span span, const std::vector<Edit> &edits) {
  return applied(span, editsIn(span, edits));
}

void replace(Span span, const std::string &text, std::vector<Edit> &edits) {
  std::erase_if(edits, [&](const Edit &edit) { return span.overlaps(edit.span); });
  edits.push_back({span, text});
}

void Printer::line(const std::string &code) {
  text += (text.empty() ? "" : layout.nextLine(levels)) + code;
}

void Printer::lines(const Lines &code) {
  for (const std::string &each : code) line(each);
}

void Printer::open(const std::string &header, bool hasBraces) {
  line(!hasBraces ? header : header.empty() ? "{" : header + " {");
  braces.push_back(hasBraces);
  ++levels;
}

void Printer::close(const std::string &ending) {
  --levels;
  if (braces.back()) line("}" + ending);
  braces.pop_back();
}

void Printer::otherwise(const std::string &test) {
  --levels;
  line(test.empty() ? "} else {" : "} else if (" + test + ") {");
  ++levels;
}

void Printer::openLike(const Stmt &loop, bool hasBraces) {
  copy(loop.header);
  if (hasBraces) text += " {";
  braces.push_back(hasBraces);
  ++levels;
}

void Printer::openWithTest(const Stmt &loop, const std::string &test) {
  const Span &header = loop.header, &old = loop.expr->span;
  copy({header.file, header.begin, old.begin});
  text += " " + test + "; " + std::string(loop.step->span.text()) + ") {";
  braces.push_back(true);
  ++levels;
}

void Printer::copy(Span span, const std::vector<Edit> &edits) {
  std::vector<Edit> own = editsIn(span, edits);
  std::string all = applied(span, own);
  llvm::StringRef code = llvm::StringRef(all).trim();
  if (code.empty()) return;
  unsigned start = span.end - llvm::StringRef(span.text()).ltrim().size();
  llvm::StringRef margin = marginOf(code, pointAt(*span.file, start));
  llvm::StringRef previous;
  for (llvm::StringRef whole : llvm::split(code, '\n')) {
    llvm::StringRef rest = whole.rtrim('\r');
    if (whole.data() == code.data()) {
      line("");
    } else if (mustStay(code, previous, whole)) {
      text += layout.newline;
    } else {
      text += layout.nextLine(levels);
      if (!rest.consume_front(margin)) {
        text.append(std::max(widthOf(indentOf(rest)), widthOf(margin)) - widthOf(margin), ' ');
        rest = rest.ltrim(" \t");
      }
    }
    if (unsigned from = span.begin + (rest.data() - all.data()); own.empty())
      copies.push_back({static_cast<unsigned>(text.size()),
                        {span.file, from, from + static_cast<unsigned>(rest.size()), true}});
    text += rest;
    previous = whole;
  }
}

void Printer::copyFromBody(const Stmt &loop, unsigned from, unsigned to,
                           const std::vector<Edit> &edits) {
  const Span &body = loop.body->span;
  if (loop.body->hasBraces)
    for (unsigned brace : {body.begin, body.end - 1})
      if (from <= brace && brace < to)
        copy({body.file, std::exchange(from, brace + 1), brace}, edits);
  copy({body.file, from, to}, edits);
}

void Printer::copyHeaderComments(const Stmt &loop) {
  for (const Span &comment : loop.span.file->comments)
    if (loop.header.contains(comment)) copy(comment);
}

void Printer::copyComments(llvm::ArrayRef<const Stmt *> loops) {
  for (auto [outer, inner] : llvm::zip(loops, loops.drop_front()))
    copyFromBody(*outer, outer->header.end, inner->span.begin);
}

void Printer::copyBody(llvm::ArrayRef<const Stmt *> loops, const std::vector<Edit> &edits) {
  const Stmt &innermost = *loops.back();
  bool keepsBraces = innermost.body->hasBraces && hidesName(*innermost.body, *loops.front());
  if (keepsBraces) open("");
  copyFromBody(innermost, innermost.header.end, innermost.span.end, edits);
  if (keepsBraces) close();
  for (size_t at = loops.size() - 1; at-- > 0;)
    copyFromBody(*loops[at], loops[at + 1]->span.end, loops[at]->span.end);
}

} // namespace pwadvise::emit
