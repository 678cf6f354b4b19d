#include "patterns/Update.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::patterns {
namespace {

using Kind = Expr::Kind;

/// The associative operator that `op` on `type` is a case of.
Operator familyOf(Operator op, const Type &type) {
  bool isBool = type.is(Type::Kind::Bool);
  switch (op) {
  case Operator::Add:
  case Operator::Subtract: return isBool ? Operator::None : Operator::Add;
  case Operator::Multiply: return isBool ? Operator::None : op;
  case Operator::Divide: return type.isFloating() ? Operator::Multiply : Operator::None;
  case Operator::BitXor: return isBool ? Operator::None : op;
  case Operator::BitAnd: return isBool ? Operator::And : op;
  case Operator::BitOr: return isBool ? Operator::Or : op;
  case Operator::And:
  case Operator::Or: return type.isIntegral() ? op : Operator::None;
  default: return Operator::None;
  }
}

/// Whether arithmetic in `wide`, stored back in `target`, is that type's own arithmetic.
bool computesFor(const Type &wide, const Type &target) {
  return (wide.kind == target.kind || (wide.isIntegral() && target.is(Type::Kind::Bool))) &&
         wide.bytes >= target.bytes;
}

bool keepsEveryValue(const Type &to, const Type &from) {
  if (to.isIntegral()) return from.isIntegral() && to.holds(from);
  return to.isFloating() && (from.isFloating() ? to.bytes >= from.bytes : to.bytes > from.bytes);
}

const Expr &withoutWidening(const Expr &expr) {
  return expr.is(Kind::Convert) && keepsEveryValue(*expr.type, *expr[0].type)
             ? withoutWidening(expr[0])
             : expr;
}

/// Recognises the update of one place.
class Recogniser {
public:
  Recogniser(const Stmt &statement, const Expr &target) : target(target), type(*target.type) {
    update.statement = &statement;
    update.places = {&target};
  }

  std::optional<Update> assignment(const Expr &assign) && {
    if (assign.op != Operator::None) {
      update.op =
          computesFor(*assign.computedIn, type) ? familyOf(assign.op, type) : Operator::None;
      update.isAtomicForm = true;
      return finish();
    }
    const Expr &value = withoutStoring(assign[1]);
    if (value.is(Kind::Conditional))
      choice(value[0], value[1], value[2]);
    else if (value.is(Kind::Call))
      extremum(value);
    else if (value.is(Kind::Binary)) {
      update.op = familyOf(value.op, type);
      if (!chain(value)) return std::nullopt;
      update.isAtomicForm =
          llvm::any_of(value.operands,
                       [&](const Expr *side) {
                         return withoutImplicitConversions(*side).is(Kind::Load) &&
                                &withoutImplicitConversions(*side)[0] == update.places.back();
                       }) &&
          !isLogical();
    }
    return finish();
  }

  std::optional<Update> conditionalAssignment(const Expr &test, const Expr &assign) && {
    if (assign.op == Operator::None)
      comparison(test, withoutStoring(assign[1]), /*isTakenIfTrue=*/true);
    return finish();
  }

private:
  std::optional<Update> finish() {
    return update.op == Operator::None ? std::nullopt : std::optional(update);
  }
  bool isLogical() const { return update.op == Operator::And || update.op == Operator::Or; }

  /// `value` without its conversion to the target's type.
  const Expr &withoutStoring(const Expr &value) const {
    return value.is(Kind::Convert) && value.type->identity == type.identity ? value[0] : value;
  }

  /// Whether `value` is what the place holds; if so, it is now part of the update.
  bool takeTarget(const Expr &value) {
    if (!value.is(Kind::Load) || !sameExpr(value[0], target)) return false;
    update.places.push_back(value.operands[0]);
    return true;
  }

  /// Finds the place among the operands of a tree of one operator, not subtracted or divided by.
  bool chain(const Expr &value) {
    if (takeTarget(value)) return true;
    bool isTruth = isLogical() && value.type->isIntegral();
    if (!isTruth && !computesFor(*value.type, type)) return false;
    if (value.is(Kind::Convert))
      return (computesFor(*value.type, type) || value.type->is(Type::Kind::Bool)) &&
             chain(value[0]);
    if (!value.is(Kind::Binary) || familyOf(value.op, type) != update.op) return false;
    if (chain(value[0])) {
      if (value.op == Operator::And || value.op == Operator::Or)
        update.shortCircuited.push_back(value.operands[1]);
      return true;
    }
    return value.op != Operator::Subtract && value.op != Operator::Divide && chain(value[1]);
  }

  /// Whether storing `candidate` in the place keeps the order of values.
  bool keepsOrder(const Expr &candidate) const {
    const Type &own = *withoutWidening(candidate).type;
    return type.isFloating() ? own.isFloating() || own.isIntegral() : keepsEveryValue(type, own);
  }

  void extremum(const Expr &call) {
    if (!call.callee->library || call.operands.size() != 2 || !keepsEveryValue(*call.type, type))
      return;
    Operator op = call.callee->library->computes;
    for (size_t side : {0, 1}) {
      const Expr &operand = withoutWidening(call[side]);
      if (!keepsOrder(call[1 - side])) continue;
      if (operand.is(Kind::Call) && operand.callee->library &&
          operand.callee->library->computes == op)
        extremum(operand);
      else if (takeTarget(operand))
        update.op = op;
      if (update.places.size() > 1) return;
    }
  }

  void choice(const Expr &test, const Expr &first, const Expr &second) {
    if (takeTarget(withoutWidening(second)))
      comparison(test, first, /*isTakenIfTrue=*/true);
    else if (takeTarget(withoutWidening(first)))
      comparison(test, second, /*isTakenIfTrue=*/false);
  }

  void comparison(const Expr &whole, const Expr &candidate, bool isTakenIfTrue) {
    // In `if (valid && x > m) m = x;` the first part only filters.
    if (isTakenIfTrue && whole.is(Kind::Binary, Operator::And))
      return comparison(whole[1], candidate, true);
    const Expr &test = withoutImplicitConversions(whole);
    if (!test.is(Kind::Binary) || !isComparison(test.op) || !isPure(test) || !keepsOrder(candidate))
      return;
    for (size_t side : {0, 1}) {
      if (!sameExpr(withoutWidening(test[side]), withoutWidening(candidate)) ||
          !takeTarget(withoutWidening(test[1 - side])))
        continue;
      Operator op = side == 0 ? test.op : mirrored(test.op);
      if (op == Operator::Equal || op == Operator::NotEqual) return;
      bool isCandidateGreater = op == Operator::Greater || op == Operator::GreaterEqual;
      update.op = isCandidateGreater == isTakenIfTrue ? Operator::Max : Operator::Min;
      return;
    }
  }

  const Expr &target;
  const Type &type;
  Update update;
};

/// The assignment that is all that `stmt` does, if it is to a number.
const Expr *assignmentIn(const Stmt &stmt) {
  if (!stmt.is(Stmt::Kind::Expression) || !stmt.expr->is(Kind::Assign)) return nullptr;
  const Expr &target = (*stmt.expr)[0];
  bool isNumber = target.type->isScalar() && !target.type->isPointer() && !target.type->isEnum &&
                  !(target.field && target.field->sharesStorage);
  return isNumber && (stmt.expr->op != Operator::None || isPure(target)) ? stmt.expr : nullptr;
}

std::optional<Update> updateOf(const Stmt &stmt) {
  if (const Expr *assign = assignmentIn(stmt))
    return Recogniser(stmt, (*assign)[0]).assignment(*assign);
  if (!stmt.is(Stmt::Kind::If) || stmt.otherwise) return std::nullopt;
  const Expr *assign = assignmentIn(withoutBraces(*stmt.body));
  return assign ? Recogniser(stmt, (*assign)[0]).conditionalAssignment(*stmt.expr, *assign)
                : std::nullopt;
}

} // namespace

std::map<const Expr *, Update> updatesIn(const Stmt &loop) {
  std::map<const Expr *, Update> updates;
  forEachStmt(*loop.body, [&](const Stmt &stmt) {
    if (std::optional<Update> update = updateOf(stmt))
      for (const Expr *place : update->places) updates.emplace(place, *update);
  });
  return updates;
}

} // namespace pwadvise::patterns
