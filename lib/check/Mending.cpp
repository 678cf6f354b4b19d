#include "check/Mending.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::check {
namespace {

constexpr size_t Columns = 100;

/// `span` with the blanks and line continuations before it.
Span withSpaceBefore(Span span) {
  if (span.file) span.begin = span.file->text.find_last_not_of(" \t\r\n\\,", span.begin - 1) + 1;
  return span;
}

} // namespace

Mending &Mending::replace(Span span, std::string text) {
  isPossible &= span.exact && span.file->isInput && !span.file->isShared();
  edits.push_back({span, std::move(text)});
  return *this;
}

Mending &Mending::fail() {
  isPossible = false;
  return *this;
}

Mending &Mending::add(const Directive &directive, const std::string &clause) {
  if (!directive.text.exact) return fail();
  const SourceFile &file = *directive.text.file;
  const unsigned end = directive.text.end;
  size_t column = end - file.startOfLine(end);
  for (const Edit &edit : edits)
    if (size_t line = edit.text.rfind('\n'); edit.span.file == &file && edit.span.begin == end)
      column = line == std::string::npos ? column + edit.text.size() : edit.text.size() - line - 1;
  const bool wraps = directive.span.text().starts_with('#') && column + clause.size() + 1 > Columns;
  const emit::Layout layout(directive.span, directive.span);
  return replace(emit::pointAt(file, end),
                 (wraps ? " \\" + layout.nextLine() + "    " : " ") + clause);
}

Mending &Mending::remove(const Clause &clause) { return replace(withSpaceBefore(clause.span), ""); }

Mending &Mending::remove(const Clause &clause, const Item &item) {
  if (!item.span.exact || !clause.span.exact ||
      llvm::any_of(clause.items, [](const Item &each) { return !each.span.exact; }))
    return fail();
  if (clause.items.size() == 1) return remove(clause);
  // It goes with the comma after it or, if it is the last, with the one before.
  const bool isLast = &item == &clause.items.back();
  const Item &neighbour = *std::next(&item, isLast ? -1 : 1);
  const Span between = isLast ? Span{item.span.file, neighbour.span.end, item.span.begin, true}
                              : Span{item.span.file, item.span.end, neighbour.span.begin, true};
  const size_t comma = between.text().find(','), comment = between.text().find('/');
  if (comment == std::string_view::npos) return replace(item.span, "").replace(between, "");
  if (comment < comma) return fail();
  const auto at = static_cast<unsigned>(between.begin + comma);
  return replace(item.span, "").replace({item.span.file, at, at + 1, true}, "");
}

Mending &Mending::move(const Directive &directive, const Clause &clause, const Item &item,
                       const std::string &replacement) {
  if (clause.items.size() == 1 && item.span.exact) return replace(clause.span, replacement);
  return remove(clause, item).add(directive, replacement);
}

Mending &Mending::unshare(const Directive &directive, const Variable &variable) {
  auto [clause, item] = directive.listing(variable, {"shared"});
  return clause ? remove(*clause, *item) : *this;
}

Mending &Mending::precede(const Stmt &stmt, const emit::Directive &directive) {
  const Span span = withDirectives(stmt);
  if (!span.exact) return fail();
  Edit edit = emit::Layout(span, stmt.function->span).insert(directive);
  return replace(edit.span, edit.text);
}

void Mending::offer(Diagnostic &diagnostic, std::string message) {
  if (!isPossible || edits.empty()) return;
  diagnostic.fixes.push_back({std::move(message), emit::inOrder(std::move(edits))});
}

std::string clauseFor(const Directive &directive, Transfer transfer, std::string_view item) {
  const bool isIn = transfer.copiesIn && !directive.has(Leaf::ExitData),
             isOut = transfer.copiesOut && !directive.has(Leaf::EnterData);
  if (directive.isOpenAcc())
    return std::string(isIn && isOut ? "copy("
                       : isIn        ? "copyin("
                       : isOut       ? "copyout("
                                     : "create(")
               .append(item) +
           ")";
  return std::string(transfer.isAlways ? "map(always, " : "map(")
             .append(isIn && isOut ? "tofrom"
                     : isIn        ? "to"
                     : isOut       ? "from"
                                   : "alloc")
             .append(": ")
             .append(item) +
         ")";
}

Span withDirectives(const Stmt &stmt) {
  Span span = stmt.span;
  if (stmt.directives.empty()) return span;
  const Span &first = stmt.directives.front()->span;
  return {span.file, first.begin, span.end, span.exact && first.exact && first.file == span.file};
}

bool meansTheSame(const analysis::Context &context, const Item &item, const Stmt &from,
                  const Stmt &to) {
  if (from.function != to.function || !item.span.exact) return false;
  const analysis::Usage &usage = context.usage;
  const bool isForward = usage.startOf(from) <= usage.startOf(to);
  auto changes = [&](const Expr &part) {
    if (part.is(Expr::Kind::Load) && !loadedVariable(part)) return true;
    const Variable *variable = part.variable;
    if (!variable) return false;
    return !usage.isNameable(*variable, to) ||
           (variable->type->isScalar() &&
            !usage.isUnchanged(*variable, usage.startOf(isForward ? from : to),
                               isForward ? to : from));
  };
  std::vector<const Expr *> parts = {item.place};
  for (const Item::Range &range : item.ranges)
    parts.insert(parts.end(), {range.first, range.length});
  return llvm::none_of(
      parts, [&](const Expr *part) { return part && (!isPure(*part) || anyExpr(*part, changes)); });
}

} // namespace pwadvise::check
