#include "restructure/Slots.h"

#include "analysis/FactSources.h"
#include "model/Program.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::restructure {
namespace {

using Kind = Expr::Kind;

/// `for (t = 0; t < bound; t++)`, where the bound is not worked out on the spot.
bool countsFromZero(const Stmt &loop, const Variable &counter) {
  if (!loop.init || !loop.expr || !loop.expr->is(Kind::Binary, Operator::Less) ||
      !loop.step->is(Kind::Assign, Operator::Add) || sets(*loop.body, counter))
    return false;
  const auto [started, first] = analysis::definitionIn(withoutBraces(*loop.init));
  const Expr &bound = withoutConversions((*loop.expr)[1]);
  return started == &counter && withoutConversions(*first).value == 0 &&
         withoutConversions((*loop.step)[1]).value == 1 &&
         loadedVariable(withoutConversions((*loop.expr)[0])) == &counter &&
         (bound.value || !bound.is(Kind::Binary));
}

/// Whether `counter` has no other say in `stmt` than to pick the `parts`.
bool onlyPicks(const Variable &counter, const Stmt &stmt, llvm::ArrayRef<const Expr *> parts) {
  bool picks = true;
  forEachExpr(stmt, [&](const Expr &name) {
    picks &= name.variable != &counter || llvm::any_of(parts, [&](const Expr *part) {
               return anyExpr(*part, [&](const Expr &each) { return &each == &name; });
             });
  });
  return picks;
}

} // namespace

std::optional<Slot> slotIn(const Expr &place, PlaceTest isNumber) {
  std::vector<const Expr *> subscripts;
  for (const Expr *part = &place; !part->operands.empty(); part = part->operands[0])
    if (part->is(Kind::Element) && part->operands.size() == 2)
      subscripts.insert(subscripts.begin(), part->operands[1]);
  for (auto [at, subscript] : llvm::enumerate(subscripts)) {
    if (!anyExpr(*subscript, isNumber)) continue;
    Slot slot{at};
    forEachExpr(*subscript, [&](const Expr &product) {
      for (size_t side = 0; side < 2 && product.is(Kind::Binary, Operator::Multiply); ++side)
        if (const Expr &factor = withoutConversions(product[1 - side]);
            isNumber(withoutConversions(product[side])))
          slot.scale = factor.value ? std::to_string(*factor.value) : bareExpansionOf(factor, {});
    });
    return slot;
  }
  return std::nullopt;
}

const Stmt *loopOverSlots(const patterns::Update &fold, llvm::ArrayRef<const Expr *> parts,
                          const Slot &slot) {
  for (const Stmt *outer = fold.statement->parent; outer; outer = outer->parent) {
    if (outer->is(Stmt::Kind::Block)) continue;
    const Variable *counter = outer->isLoop() ? steppedBy(*outer) : nullptr;
    if (!counter) return nullptr;
    auto isCounter = [&](const Expr &expr) { return loadedVariable(expr) == counter; };
    if (llvm::all_of(parts, [&](const Expr *part) { return slotIn(*part, isCounter) == slot; }) &&
        onlyPicks(*counter, *fold.statement, parts))
      return countsFromZero(*outer, *counter) ? outer : nullptr;
    if (outer->expr &&
        anyExpr(*outer->expr, [](const Expr &each) { return each.is(Kind::Element); }))
      return nullptr;
  }
  return nullptr;
}

} // namespace pwadvise::restructure
