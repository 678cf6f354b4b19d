#include "plan/Steps.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace pwadvise::plan {
namespace {

using namespace analysis;

/// Whether a copy of the base would not do on a device: no clause can name it, or it holds pointers
/// that the loop follows.
bool needsAliases(const Accesses &accesses) {
  const Base &base = accesses.front()->base;
  const Variable *variable = base.isUnknown() ? nullptr : base.variable();
  if (base.isScalarVariable()) return false;
  return !variable || variable->type->isReference || variable->name == "this" ||
         llvm::any_of(accesses, [](const Access *access) {
           return access->place->type->isPointer() ||
                  (access->place->field && access->place->field->isSealed);
         });
}

void aliasInvariants(Draft &draft, const Expr &expr, const std::set<const Expr *> &wanted) {
  auto invariant = draft.nest().invariants.find(&expr);
  if (invariant != draft.nest().invariants.end() && wanted.contains(expr.operands[0]) &&
      expr.span.exact) {
    draft.alias(expr).symbol = invariant->second;
    return;
  }
  for (const Expr *operand : expr.operands) aliasInvariants(draft, *operand, wanted);
}

} // namespace

Alias &Draft::alias(const Expr &expr) {
  forEachExpr(expr, [&](const Expr &part) { replaced.insert(&part); });
  auto same = llvm::find_if(kernel.aliases,
                            [&](const Alias &known) { return sameExpr(*known.value, expr); });
  if (same == kernel.aliases.end()) {
    std::vector<std::string> taken;
    taken.reserve(kernel.aliases.size());
    for (const Alias &known : kernel.aliases) taken.push_back(known.variable->name);
    Variable variable{.name = unusedName(*expr.span.file, spellingOf(expr), taken),
                      .type = expr.type};
    same = kernel.aliases.insert(same, {std::make_shared<Variable>(variable), &expr});
  }
  // A macro may repeat its argument.
  if (llvm::none_of(same->uses, [&](const Span &use) { return use.overlaps(expr.span); }))
    same->uses.push_back(expr.span);
  return *same;
}

std::optional<Obstacle> chooseAliases(Draft &draft) {
  if (!offloads(draft.kernel.target)) return std::nullopt;
  std::set<const Expr *> wanted;
  for (const auto &[base, accesses] : sharedAccessesIn(draft.nest(), draft.nest().root()))
    if (needsAliases(accesses))
      for (const Access *access : accesses)
        if (access->place->type->isScalar() && !draft.replaced.contains(access->place))
          wanted.insert(access->place);
  forEachStmt(draft.kernel.loop(), [&](const Stmt &stmt) {
    for (const Expr *expr : {stmt.expr, stmt.step})
      if (expr) aliasInvariants(draft, *expr, wanted);
  });
  return std::nullopt;
}

} // namespace pwadvise::plan
