#include "patterns/Fixes.h"

#include "model/Program.h"

namespace pwadvise::patterns {
namespace {

using Kind = Expr::Kind;

void findItems(const Expr &expr, std::vector<const Expr *> &items) {
  if (!expr.is(Kind::Binary, Operator::Comma)) return items.push_back(&expr);
  for (const Expr *operand : expr.operands) findItems(*operand, items);
}

} // namespace

std::vector<Fix> hoistingFromHeader(const Stmt &loop) {
  const Expr *list = loop.init->is(Stmt::Kind::Expression) ? loop.init->expr : nullptr;
  if (!list || !list->span.exact || !loop.keyword.exact || !loop.parent->hasBraces || !loop.expr)
    return {};
  std::vector<const Expr *> items;
  findItems(*list, items);
  const Expr *counting = nullptr;
  std::string hoisted;
  for (const Expr *item : items) {
    const Variable *variable =
        item->is(Kind::Assign, Operator::None) ? (*item)[0].variable : nullptr;
    auto names = [](const Expr &expr, const Variable *wanted) {
      return anyExpr(expr, [&](const Expr &part) { return part.variable == wanted; });
    };
    if (!variable || !item->span.exact || !isPure((*item)[1]) ||
        (counting && (names(*item, (*counting)[0].variable) || names(*counting, variable) ||
                      anyExpr(*item, [](const Expr &part) { return part.is(Kind::Element); }) ||
                      anyExpr(*counting, [](const Expr &part) { return part.is(Kind::Element); }))))
      return {};
    if (!counting && names(*loop.expr, variable))
      counting = item;
    else
      hoisted += std::string(item->span.text()) + "; ";
  }
  if (!counting || hoisted.empty()) return {};
  Span before = loop.keyword;
  before.end = before.begin;
  return {{"move the other assignments before the loop",
           {{before, hoisted}, {list->span, std::string(counting->span.text())}}}};
}

std::vector<Fix> compoundingOf(const Stmt &update) {
  if (!update.is(Stmt::Kind::Expression) || !update.expr->is(Kind::Assign, Operator::None))
    return {};
  const Expr &place = (*update.expr)[0], &sum = (*update.expr)[1];
  const Expr *innermost = nullptr;
  for (const Expr *part = &sum;
       part->is(Kind::Binary, Operator::Add) || part->is(Kind::Binary, Operator::Subtract);)
    part = (innermost = part)->operands[0];
  if (!innermost || !(*innermost)[0].is(Kind::Load) || !sameExpr((*innermost)[0][0], place) ||
      innermost->op != Operator::Add || !place.span.exact || !(*innermost)[0].span.exact ||
      innermost->span.begin != sum.span.begin || place.type->bytes < 4)
    return {};
  Span between = {place.span.file, place.span.end, (*innermost)[0].span.end, true};
  size_t plus = place.span.file->text.find_first_not_of(' ', between.end);
  if (place.span.file->text[plus] != '+' ||
      between.text().find('(') < between.text().size() - (*innermost)[0].span.text().size())
    return {};
  between.end = plus + 1;
  return {{"write it with '+='", {{between, " +="}}}};
}

} // namespace pwadvise::patterns
