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
  return !part.isImplicit && !isInObject && (!pointer || !pointer->isThis());
}

bool hasNameEverywhere(const Type &type) {
  return type.isIntegral() && !type.isEnum && type.spelling == type.identity;
}

/// The same expression, but spelled with the operator that the source leaves out.
const Expr &madeExplicit(Context &context, const Expr &implicit) {
  Expr &copy = context.madeExpressions.emplace_back(implicit);
  copy.isImplicit = copy.span.exact = false;
  return copy;
}

} // namespace

/// `expr` with each parameter or local that merely renames a value from outside replaced by that.
const Expr &Walker::inOuterNames(const Expr &expr) {
  return context.substituted(expr, definitions);
}

void Walker::define(const Variable &variable, const Value &value, const Expr *source) {
  bool isRenaming =
      source && value.depth == 0 && context.usage.isNeverChanged(variable) &&
      (variable.type->isPointer()
           ? source->type->isPointer() && !source->is(Kind::Convert)
           : variable.type->isIntegral() &&
                 withoutImplicitConversions(*source).type->identity == variable.type->identity);
  const Expr *outer = isRenaming ? &inOuterNames(*source) : nullptr;
  if (outer && outer->is(Kind::Address) && outer->isImplicit)
    outer = &madeExplicit(context, *outer);
  if (outer && isSpellableOnEntry(*outer))
    definitions[&variable] = outer;
  else
    definitions.erase(&variable);
}

/// Whether `expr` could be written just before the nest.
bool Walker::isSpellableOnEntry(const Expr &expr) {
  return isPure(expr) && isAccessible(expr, *root.function) &&
         !anyExpr(expr, [&](const Expr &part) {
           if (part.is(Kind::Literal)) return part.text.empty();
           if (part.is(Kind::Constant))
             return part.text.empty() ||
                    !compileTimeValueOf(context.symbols, root, part).value_or(0).symbol();
           if (!part.variable) return part.is(Kind::String) || part.is(Kind::Closure);
           return declaredAt.contains(part.variable) || state.scalars.contains(part.variable) ||
                  part.type->isIterator || !context.usage.isNameable(*part.variable, root);
         });
}

/// A symbol for `source`, which the nest does not change, if it can be computed on entry.
const Symbol *Walker::nameOnEntry(const Expr &source) {
  // Out of its place, a value is converted only by a cast.
  const Expr &outer = inOuterNames(source);
  const bool needsCast = outer.is(Kind::Convert) && outer.isImplicit;
  if (!isSpellableOnEntry(outer) || (needsCast && !hasNameEverywhere(*outer.type))) return nullptr;
  const Expr &expr = needsCast ? madeExplicit(context, outer) : outer;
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
