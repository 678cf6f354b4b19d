#include "model/Expr.h"

#include "model/Program.h"

#include <algorithm>
#include <tuple>

namespace pwadvise {

using Kind = Expr::Kind;

bool isComparison(Operator op) { return op >= Operator::Less && op <= Operator::NotEqual; }

Operator mirrored(Operator op) {
  switch (op) {
  case Operator::Less: return Operator::Greater;
  case Operator::LessEqual: return Operator::GreaterEqual;
  case Operator::Greater: return Operator::Less;
  case Operator::GreaterEqual: return Operator::LessEqual;
  default: return op;
  }
}

void forEachExpr(const Expr &expr, llvm::function_ref<void(const Expr &)> visit) {
  visit(expr);
  for (const Expr *operand : expr.operands) forEachExpr(*operand, visit);
  if (expr.statement) forEachExpr(*expr.statement, visit);
}

bool anyExpr(const Expr &expr, llvm::function_ref<bool(const Expr &)> matches) {
  bool found = false;
  forEachExpr(expr, [&](const Expr &part) { found = found || matches(part); });
  return found;
}

bool sameExpr(const Expr &left, const Expr &right) {
  auto essence = [](const Expr &e) {
    return std::tie(e.kind, e.op, e.value, e.variable, e.callee, e.field, e.isCopy);
  };
  // Other types follow from the operands, but for a `const` that changes nothing.
  bool hasOwnType = left.operands.empty() || left.is(Kind::Convert) || left.is(Kind::List);
  return !left.is(Kind::Opaque) && !left.is(Kind::Closure) && essence(left) == essence(right) &&
         (!hasOwnType ||
          (left.type->identity == right.type->identity && left.text == right.text)) &&
         std::ranges::equal(left.operands, right.operands,
                            [](const Expr *a, const Expr *b) { return sameExpr(*a, *b); });
}

bool isPure(const Expr &expr) {
  return !anyExpr(expr, [](const Expr &part) {
    return part.is(Kind::Assign) || part.is(Kind::Opaque) ||
           (part.is(Kind::Load) && part[0].type->isVolatile) ||
           (part.is(Kind::Call) && !part.callee->has(LibraryRole::Effect::None));
  });
}

bool mayTrap(const Expr &expr) {
  return anyExpr(expr, [](const Expr &part) {
    return (part.op == Operator::Divide || part.op == Operator::Remainder) &&
           part.type->isIntegral() && part[1].value.value_or(0) <= 0;
  });
}

const Expr &withoutConversions(const Expr &expr) {
  return expr.is(Kind::Convert) ? withoutConversions(expr[0]) : expr;
}

const Expr &withoutImplicitConversions(const Expr &expr) {
  return expr.is(Kind::Convert) && expr.isImplicit ? withoutImplicitConversions(expr[0]) : expr;
}

const Variable *loadedVariable(const Expr &expr) {
  return expr.is(Kind::Load) && expr[0].is(Kind::Variable) && !expr[0].isCopy ? expr[0].variable
                                                                              : nullptr;
}

bool isOwnObject(const Expr &object) {
  const Variable *pointer =
      object.is(Kind::Element) && object.operands.size() == 1 ? loadedVariable(object[0]) : nullptr;
  return pointer && pointer->isThis();
}

const Variable *containingVariable(const Expr &place) {
  if (place.is(Kind::Member)) return containingVariable(place[0]);
  if (place.is(Kind::Element) && place[0].is(Kind::Decay)) return containingVariable(place[0][0]);
  return place.variable;
}

} // namespace pwadvise
