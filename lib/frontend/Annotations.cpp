#include "frontend/Annotations.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace pwadvise::frontend {
namespace {

using llvm::StringRef;
using Kind = Assumption::Kind;

/// The parts of `text` between the commas that no bracket encloses.
std::optional<std::vector<StringRef>> itemsOf(StringRef text) {
  std::vector<StringRef> items;
  int depth = 0;
  size_t start = 0;
  for (auto [at, c] : llvm::enumerate(text)) {
    depth += (c == '(' || c == '[') - (c == ')' || c == ']');
    if (depth < 0 || c == ';' || c == '\n') return std::nullopt;
    if (depth == 0 && c == ',')
      items.push_back(text.slice(std::exchange(start, at + 1), at).trim());
  }
  items.push_back(text.substr(start).trim());
  if (depth != 0 || llvm::is_contained(items, "")) return std::nullopt;
  return items;
}

std::optional<Assumption> parseOne(StringRef text, Span span) {
  if (text == "pure") return Assumption{.kind = Kind::Pure, .span = span};
  auto [word, rest] = text.split('(');
  std::optional<std::vector<StringRef>> arguments =
      rest.consume_back(")") ? itemsOf(rest) : std::nullopt;
  if (arguments && word.rtrim() == "distinct" && arguments->size() == 1)
    return Assumption{Kind::Distinct, arguments->front().str(), "", span};
  if (!arguments || word.rtrim() != "extent" || arguments->size() != 2) return std::nullopt;
  std::string count = arguments->back().str();
  bool isWord = llvm::all_of(count, [](char c) { return llvm::isAlnum(c) || c == '_'; });
  return Assumption{Kind::Extent, arguments->front().str(), isWord ? count : "(" + count + ")",
                    span};
}

std::optional<std::vector<Assumption>> parse(StringRef text, Span span) {
  std::optional<std::vector<StringRef>> items = itemsOf(text.trim());
  if (!items) return std::nullopt;
  std::vector<Assumption> all;
  for (StringRef item : *items) {
    std::optional<Assumption> one = parseOne(item, span);
    if (!one) return std::nullopt;
    all.push_back(*one);
  }
  return all;
}

/// Where the code after `comment` begins.
size_t nextCodeAfter(const Span &comment) {
  const SourceFile &file = *comment.file;
  size_t next = file.text.find_first_not_of(" \t\r\n", comment.end);
  for (const Span &other : file.comments)
    if (other.begin == next) return nextCodeAfter(other);
  return next;
}

/// Returns what is wrong, if anything.
const char *attach(Program &program, const Span &comment, const std::vector<Assumption> &stated) {
  auto isNext = [&, next = nextCodeAfter(comment)](Span span) {
    return span.file == comment.file && span.begin == next;
  };
  const char *problem = "no loop or function follows it";
  for (Function &function : program.functions)
    if (llvm::any_of(function.declarations, isNext)) {
      llvm::append_range(function.assumptions, stated);
      problem = nullptr;
    }
  for (Stmt &stmt : program.statements)
    if (stmt.isLoop() && isNext(stmt.span)) {
      if (llvm::is_contained(llvm::map_range(stated, std::mem_fn(&Assumption::kind)), Kind::Pure))
        return "'pure' belongs before a function";
      llvm::append_range(stmt.assumptions, stated);
      problem = nullptr;
    }
  // The loop has been rewritten since.
  size_t next = nextCodeAfter(comment);
  bool isSpent =
      next != std::string::npos && StringRef(comment.file->text).substr(next).starts_with("{");
  for (const char *start : {"#pragma", "if (", "_Static_assert", "static_assert"})
    isSpent |= StringRef(comment.file->text).substr(next).starts_with(start);
  return isSpent ? nullptr : problem;
}

} // namespace

std::vector<Diagnostic> readAnnotations(Program &program) {
  std::vector<Diagnostic> warnings;
  for (const SourceFile &file : program.files)
    for (const Span &comment : file.comments) {
      StringRef text = StringRef(comment.text()).drop_front(2).ltrim();
      text.consume_back("*/");
      if (!text.consume_front("pwadvise:")) continue;
      text = text.ltrim();
      if (!text.consume_front("assume")) continue;
      std::optional<std::vector<Assumption>> stated = parse(text, comment);
      const char *problem =
          stated
              ? attach(program, comment, *stated)
              : "expected 'distinct(ARRAY)', 'extent(ARRAY, COUNT)' or 'pure', separated by commas";
      if (problem)
        warnings.push_back({"bad-annotation", Severity::Warning, comment,
                            std::string("this annotation is ignored: ") + problem});
    }
  return warnings;
}

} // namespace pwadvise::frontend
