#include "plan/Steps.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::plan {
namespace {

using namespace analysis;
using Kind = Expr::Kind;

/// Whether a copy of the base would not do on a device: no clause can name it, or it holds pointers
/// that the loop follows.
bool needsAliases(const Accesses &accesses) {
  const Base &base = accesses.front()->base;
  const Variable *variable = base.isUnknown() ? nullptr : base.variable();
  // A callee reads the object itself, so that is copied with all that it points to.
  if (base.isScalarVariable() || (variable && llvm::any_of(accesses, std::mem_fn(&Access::call))))
    return false;
  return !variable || variable->type->isReference || variable->isThis() ||
         llvm::any_of(accesses, [](const Access *access) {
           return access->place->type->isPointer() ||
                  (access->place->field && access->place->field->isSealed);
         });
}

void aliasInvariants(Draft &draft, const Expr &expr, const std::set<const Expr *> &wanted,
                     bool isInAccessor) {
  if (draft.replaced.contains(&expr)) return;
  isInAccessor |= expr.accessor && expr.span.exact;
  auto invariant = draft.nest().invariants.find(&expr);
  if (invariant != draft.nest().invariants.end() &&
      anyExpr(expr,
              [&](const Expr &part) {
                return wanted.contains(&part) && (expr.accessor || &part == expr.operands[0]);
              }) &&
      !(expr[0].field && expr[0].field->sharesStorage) && (expr.span.exact || isInAccessor)) {
    const Symbol &symbol = *invariant->second;
    Alias &alias = draft.aliasFor(symbol.expr ? *symbol.expr : expr);
    alias.symbol = &symbol;
    draft.aliased[&expr] = alias.variable->name;
    return draft.drop(expr);
  }
  // A constant has no address on the device, so it is passed as a value.
  for (const Expr *operand : expr.operands)
    if (const Variable *constant = isByReference(expr) ? loadedVariable(*operand) : nullptr;
        constant && constant->isFolded && !constant->isLocal())
      draft.aliased[operand] = constant->type->bytes >= 4
                                   ? "+" + spellingOf(*operand)
                                   : "(" + constant->type->identity + ")" + spellingOf(*operand);
  for (const Expr *operand : expr.operands) aliasInvariants(draft, *operand, wanted, isInAccessor);
}

} // namespace

std::string wordsFor(const Expr &expr) {
  if (expr.variable) return expr.variable->isThis() ? "own" : expr.variable->name;
  if (expr.operands.empty() || !(expr.is(Kind::Load) || expr.is(Kind::Member) ||
                                 expr.is(Kind::Element) || expr.is(Kind::Decay)))
    return spellingOf(expr);
  std::string words = wordsFor(expr[0]) + " ";
  return words + (expr.field                 ? expr.field->name
                  : expr.operands.size() > 1 ? wordsFor(expr[1])
                                             : "");
}

Alias &Draft::aliasFor(const Expr &expr) {
  for (Alias &known : kernel.aliases)
    if (sameExpr(*known.value, expr)) return known;
  const Variable *variable = loadedVariable(expr);
  return kernel.aliases.emplace_back(
      Alias{&declare(variable ? variable->name + "_start" : wordsFor(expr), *expr.type), &expr});
}

Alias &Draft::alias(const Expr &expr) {
  drop(expr);
  Alias &own = aliasFor(expr);
  aliased[&expr] = own.variable->name;
  return own;
}

std::optional<Obstacle> chooseAliases(Draft &draft) {
  if (!offloads(draft.kernel.target)) return std::nullopt;
  std::set<const Expr *> wanted;
  for (const auto &[base, accesses] : draft.remainingAccesses())
    if (needsAliases(accesses))
      for (const Access *access : accesses)
        if (access->place->type->isScalar()) wanted.insert(access->place);
  forEachStmt(draft.kernel.loop(), [&](const Stmt &stmt) {
    for (const Expr *expr : {stmt.expr, stmt.step})
      if (expr) aliasInvariants(draft, *expr, wanted, isInRangeHeader(stmt));
  });
  return std::nullopt;
}

} // namespace pwadvise::plan
