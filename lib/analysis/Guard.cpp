#include "analysis/Guard.h"

#include "analysis/FormulaText.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::analysis {
namespace {

std::string rangeTextOf(const Footprint &footprint) {
  const Base &base = footprint.base;
  const Variable *variable = base.variable();
  std::string start = variable ? variable->name : operandSpellingOf(*base.pointer->expr);
  if (footprint.isWhole || (variable ? variable->type : base.pointer->type)->isReference)
    start = "&" + start;
  if (!footprint.first.isFalse()) start += " + " + operandTextOf(footprint.first);
  return start + ", " + textOf(footprint.length);
}

} // namespace

void Guard::add(const Guard &other) {
  condition = condition && other.condition;
  llvm::append_range(disjoint, other.disjoint);
}

std::vector<Formula> Guard::formulas() const {
  std::vector<Formula> all = {condition};
  for (const auto &[one, other] : disjoint)
    for (const Footprint *range : {&one, &other}) {
      llvm::append_range(all, std::array{range->first, range->length});
      if (range->base.pointer) all.emplace_back(*range->base.pointer);
    }
  return all;
}

std::vector<std::string> testsOf(const Guard &guard) {
  std::vector<std::string> tests;
  std::vector<Formula> parts = conjunctsOf(guard.condition);
  for (const Formula &part : parts) {
    bool isAlone = parts.size() + guard.disjoint.size() == 1;
    tests.push_back(isAlone || disjunctsOf(part).size() == 1 ? textOf(part) : operandTextOf(part));
  }
  for (const auto &[one, other] : guard.disjoint)
    tests.push_back(std::string(DisjointMacro) + "(" + rangeTextOf(one) + ", " +
                    rangeTextOf(other) + ")");
  return tests;
}

Formula preconditionOf(Context &context, const Nest &nest, const std::vector<Formula> &formulas) {
  Formula needed = 1;
  // A value's own precondition speaks only of values that the nest reads before it.
  for (const auto &[symbol, when] : llvm::reverse(nest.readIf)) {
    auto mentions = [&](const Formula &formula) { return formula.mentions(*symbol); };
    if (!mentions(needed) && llvm::none_of(formulas, mentions)) continue;
    Formula condition = context.solver.simplify(when, 1).value_or(0);
    if (!context.solver.implies(knownAbout(context, nest, condition), condition))
      needed = condition && needed;
  }
  return needed;
}

} // namespace pwadvise::analysis
