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
    for (Operator op :
         {Operator::Min, Operator::Max, Operator::Add, Operator::Multiply, Operator::BitAnd,
          Operator::BitOr, Operator::BitXor, Operator::And, Operator::Or}) {
      update.op = op;
      bool isExtremum = op == Operator::Min || op == Operator::Max;
      if (!attempt([&] {
            return isExtremum ? extremum(value) : familyOf(op, type) == op && chain(value);
          }))
        continue;
      update.isAtomicForm = value.is(Kind::Binary) && !isLogical() &&
                            llvm::any_of(value.operands, [&](const Expr *side) {
                              const Expr &bare = withoutImplicitConversions(*side);
                              return bare.is(Kind::Load) && &bare[0] == update.places.back();
                            });
      return finish();
    }
    return std::nullopt;
  }

  /// The place is not what `assign` sets, but in the value that it folds into that.
  std::optional<Update> compoundingOf(const Expr &assign) && {
    bool isCommutative = assign.op != Operator::Subtract && assign.op != Operator::Divide;
    update.op = familyOf(assign.op, type);
    return isCommutative && !isLogical() && computesFor(*assign.computedIn, type) &&
                   chain(assign[1])
               ? finish()
               : std::nullopt;
  }

  std::optional<Update> conditionalAssignment(const Expr &test, const Expr &assign) && {
    for (Operator op : {Operator::Min, Operator::Max}) {
      update.op = op;
      if (assign.op == Operator::None &&
          attempt([&] { return picks(test, withoutStoring(assign[1]), nullptr, true); }))
        return finish();
    }
    return std::nullopt;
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

  /// Forgets what a match took if it fails.
  bool attempt(llvm::function_ref<bool()> match) {
    Update before = update;
    if (match()) return true;
    update = before;
    return false;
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
    if (value.is(Kind::Conditional)) return chain(value[1]) && chain(value[2]);
    if (value.is(Kind::Call))
      return update.op == Operator::Add && value.callee->library &&
             value.callee->library->computes == Operator::Add && chain(value[2]);
    if (!value.is(Kind::Binary) || familyOf(value.op, type) != update.op) return false;
    if (attempt([&] { return chain(value[0]); })) {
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

  /// Whether `whole` is the place, or the extremum of the place and other values.
  bool extremum(const Expr &whole) {
    const Expr &value = withoutWidening(whole);
    if (takeTarget(value)) return true;
    bool isCall = value.is(Kind::Call) && value.callee->library &&
                  value.callee->library->computes == update.op && value.operands.size() == 2;
    if (!keepsEveryValue(*value.type, type)) return false;
    for (size_t side : {0, 1}) {
      if (isCall && attempt([&] { return keepsOrder(value[1 - side]) && extremum(value[side]); }))
        return true;
      if (!value.is(Kind::Conditional)) continue;
      const Expr &kept = value[2 - side], &candidate = value[1 + side];
      if (attempt([&] { return extremum(kept) && picks(value[0], candidate, &kept, side == 0); }))
        return true;
    }
    return false;
  }

  /// Whether `whole` has the value `outcome` just when `candidate` beats `kept`, or without that,
  /// the place itself.
  bool picks(const Expr &whole, const Expr &candidate, const Expr *kept, bool outcome) {
    // In `if (valid && x > m) m = x;` the other part only filters.
    if (outcome && whole.is(Kind::Binary, Operator::And))
      return attempt([&] { return picks(whole[1], candidate, kept, true); }) ||
             (picks(whole[0], candidate, kept, true) &&
              update.shortCircuited.emplace_back(&whole[1]));
    const Expr &test = withoutImplicitConversions(whole);
    if (!test.is(Kind::Binary) || !isComparison(test.op) || !isPure(test) || !keepsOrder(candidate))
      return false;
    for (size_t side : {0, 1}) {
      const Expr &running = withoutWidening(test[1 - side]);
      Operator op = side == 0 ? test.op : mirrored(test.op);
      bool isGreater = op == Operator::Greater || op == Operator::GreaterEqual;
      if (op == Operator::Equal || op == Operator::NotEqual ||
          (isGreater == outcome) != (update.op == Operator::Max) ||
          !sameExpr(withoutWidening(test[side]), withoutWidening(candidate)))
        continue;
      return kept ? sameExpr(running, withoutWidening(*kept)) && extremum(running)
                  : takeTarget(running);
    }
    return false;
  }

  const Expr &target;
  const Type &type;
  Update update;
};

bool assignsNumber(const Expr &expr) {
  if (!expr.is(Kind::Assign)) return false;
  const Expr &target = expr[0];
  return target.type->isScalar() && !target.type->isPointer() && !target.type->isEnum &&
         (!target.type->isClass || expr.op == Operator::Add || expr.op == Operator::Subtract) &&
         (!target.field || !target.field->sharesStorage) &&
         (expr.op != Operator::None || isPure(target));
}

/// Finds the updates in `expr`, whose value is not used.
void findUpdates(const Stmt &stmt, const Expr &expr, std::vector<Update> &found) {
  if (expr.is(Kind::Binary, Operator::Comma))
    for (const Expr *part : expr.operands) findUpdates(stmt, *part, found);
  if (std::optional<Update> update =
          assignsNumber(expr) ? Recogniser(stmt, expr[0]).assignment(expr) : std::nullopt) {
    update->isAtomicForm &= &expr == stmt.expr;
    found.push_back(*update);
  }
}

void findUpdates(const Stmt &stmt, std::vector<Update> &found) {
  if (stmt.is(Stmt::Kind::Expression)) findUpdates(stmt, *stmt.expr, found);
  if (!stmt.is(Stmt::Kind::If) || stmt.otherwise) return;
  const Stmt &only = withoutBraces(*stmt.body);
  if (!only.is(Stmt::Kind::Expression) || !assignsNumber(*only.expr)) return;
  if (auto update = Recogniser(stmt, (*only.expr)[0]).conditionalAssignment(*stmt.expr, *only.expr))
    found.push_back(*update);
}

} // namespace

std::optional<Update> updateFrom(const Stmt &statement, const Expr &previous) {
  const Expr &assign = *statement.expr;
  if (!assignsNumber(assign) || !isPure(assign[0])) return std::nullopt;
  Recogniser recogniser(statement, previous);
  std::optional<Update> update = assign.op == Operator::None
                                     ? std::move(recogniser).assignment(assign)
                                     : std::move(recogniser).compoundingOf(assign);
  if (update) update->places.erase(update->places.begin());
  return update;
}

std::map<const Expr *, Update> updatesIn(const Stmt &code) {
  std::vector<Update> found;
  forEachStmt(code, [&](const Stmt &stmt) { findUpdates(stmt, found); });
  std::map<const Expr *, Update> updates;
  for (const Update &update : found)
    for (const Expr *place : update.places) updates.emplace(place, update);
  return updates;
}

} // namespace pwadvise::patterns
