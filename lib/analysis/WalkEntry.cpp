#include "analysis/Constants.h"
#include "analysis/Walker.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::analysis {
namespace {

using Kind = Expr::Kind;

/// Whether evaluating `part` can fail, were the program not to do so.
bool isRisky(const Expr &part) {
  if (!part.is(Kind::Element)) return false;
  const Variable *pointer = loadedVariable(part[0]);
  bool isInObject = containingVariable(part) && part.operands.size() > 1 && part[1].value;
  return !part.isImplicit && !isInObject && (!pointer || pointer->name != "this");
}

} // namespace

/// Whether `expr` could be written just before the nest.
bool Walker::isSpellableOnEntry(const Expr &expr) {
  return isPure(expr) && !anyExpr(expr, [&](const Expr &part) {
           if (part.is(Kind::Literal)) return part.text.empty();
           if (part.is(Kind::Constant))
             return part.text.empty() ||
                    !compileTimeValueOf(context.symbols, root, part).value_or(0).symbol();
           if (!part.variable) return part.is(Kind::String);
           return declaredAt.contains(part.variable) || state.scalars.contains(part.variable) ||
                  (part.variable->name != "this" &&
                   !context.usage.isNameable(*part.variable, root));
         });
}

/// A symbol for `expr`, which the nest does not change, if it can be computed on entry.
const Symbol *Walker::nameOnEntry(const Expr &expr) {
  if (!isSpellableOnEntry(expr)) return nullptr;
  const Symbol &symbol = context.symbols.named(expr);
  if (!mayTrap(expr) && !anyExpr(expr, isRisky)) return &symbol;

  // Once `s->n` has been read, so can `s->scale` be.
  for (auto [earlier, when] : nest.readIf) {
    auto isNew = [&](const Expr &part) {
      return isRisky(part) &&
             !anyExpr(*earlier->expr, [&](const Expr &other) { return sameExpr(part, other); });
    };
    if (earlier == &symbol) return &symbol;
    if (mayTrap(expr) || anyExpr(expr, isNew)) continue;
    nest.readIf.emplace_back(&symbol, when);
    return &symbol;
  }
  if (state.reach.mentions(isVarying) || !isAffineIn(state.reach, isInner)) return nullptr;
  nest.readIf.emplace_back(&symbol, exists(isInner, state.reach));
  return &symbol;
}

} // namespace pwadvise::analysis
