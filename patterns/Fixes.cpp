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

} // namespace pwadvise::patterns
