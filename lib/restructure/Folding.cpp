#include "restructure/Folding.h"

#include "llvm/ADT/STLExtras.h"

#include <cstdlib>

namespace pwadvise::restructure {
namespace {

using Kind = Expr::Kind;

bool hasZeroIdentity(Operator op) {
  return op == Operator::Add || op == Operator::BitXor || op == Operator::BitOr ||
         op == Operator::Or;
}

struct Combination {
  Operator op;
  PlaceTest isPart;
  std::vector<const Expr *> parts;

  bool isFactor(const Expr &expr) const {
    if (expr.is(Kind::Load)) return !isPart(expr[0]);
    return isPure(expr) &&
           llvm::all_of(expr.operands, [&](const Expr *each) { return isFactor(*each); });
  }

  bool keepsValue(const Type &from, const Type &to) const {
    if (op == Operator::And || op == Operator::Or) return to.is(Type::Kind::Bool) || to.holds(from);
    if (!to.isIntegral()) return true;
    const bool mayWrap = op != Operator::Min && op != Operator::Max && !to.is(Type::Kind::Bool);
    return from.isIntegral() && (mayWrap || to.holds(from));
  }

  bool take(const Expr &expr) {
    if (expr.is(Kind::Load)) return isPart(expr[0]) && parts.emplace_back(expr.operands[0]);
    if (expr.is(Kind::Convert)) return keepsValue(*expr[0].type, *expr.type) && take(expr[0]);
    if (expr.is(Kind::Assign)) return take(expr[1]);
    if (op == Operator::Add && expr.is(Kind::Binary, Operator::Multiply))
      return isFactor(expr[0]) ? take(expr[1]) : isFactor(expr[1]) && take(expr[0]);
    if (op == Operator::Add && expr.is(Kind::Binary, Operator::Divide))
      return !expr.type->isIntegral() && isFactor(expr[1]) && take(expr[0]);
    const bool picks = (op == Operator::Min || op == Operator::Max) &&
                       ((expr.callee && expr.operands.size() == 2) || isComparison(expr.op) ||
                        expr.is(Kind::Conditional));
    const bool subtracts =
        op == Operator::Add && (expr.op == Operator::Subtract || expr.op == Operator::Negate);
    return (expr.op == op || picks || subtracts) &&
           llvm::all_of(expr.operands, [&](const Expr *each) { return take(*each); });
  }
};

} // namespace

bool isIdempotent(Operator op) {
  using enum Operator;
  return llvm::is_contained({Min, Max, And, Or, BitAnd, BitOr}, op);
}

bool isIdentity(const Expr &value, Operator op) {
  const Expr &bare = withoutConversions(value);
  if (bare.is(Kind::List))
    return hasZeroIdentity(op) &&
           llvm::all_of(bare.operands, [&](const Expr *each) { return isIdentity(*each, op); });
  if (!bare.value && !(bare.is(Kind::Literal) && bare.type->isFloating())) return false;
  const double number =
      bare.value ? static_cast<double>(*bare.value) : std::strtod(bare.text.c_str(), nullptr);
  return hasZeroIdentity(op) ? number == 0
                             : number == 1 && (op == Operator::Multiply || op == Operator::And);
}

bool startsAsIdentity(const Variable &variable, Operator op) {
  if (!variable.initialiser)
    return hasZeroIdentity(op) && !variable.isLocal() && !variable.type->isPointer();
  const Expr &value = withoutConversions(*variable.initialiser);
  if (value.callee)
    return hasZeroIdentity(op) && value.callee->library &&
           value.callee->library->sizeArguments.size() > 1;
  return !variable.type->isPointer() && isIdentity(value, op);
}

std::optional<std::vector<const Expr *>> partsIn(const Expr &value, Operator op, PlaceTest isPart) {
  Combination combination{op, isPart};
  if (!combination.take(value)) return std::nullopt;
  return combination.parts;
}

std::optional<std::vector<const Expr *>> partsIn(const patterns::Update &update, PlaceTest isPart) {
  auto isTotal = [&](const Expr *place) { return llvm::is_contained(update.places, place); };
  const Stmt &stmt = *update.statement;
  auto isEither = [&](const Expr &place) { return isTotal(&place) || isPart(place); };
  std::vector<const Expr *> all;
  bool isPlain = true;
  // An update may be an `if` and the assignment under it.
  forEachStmt(stmt, [&](const Stmt &each) {
    if (!each.expr) return;
    const auto parts = partsIn(*each.expr, update.op, isEither);
    isPlain &= parts.has_value();
    if (parts) llvm::append_range(all, *parts);
  });
  std::erase_if(all, isTotal);
  return isPlain && !all.empty() ? std::optional(all) : std::nullopt;
}

} // namespace pwadvise::restructure
