#include "analysis/Guard.h"

#include "analysis/FormulaText.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::analysis {
namespace {

std::string rangeTextOf(const Footprint &footprint) {
  return firstAddressOf(footprint) + ", " + textOf(footprint.length);
}

} // namespace

std::string firstAddressOf(const Footprint &footprint) {
  return startOf(footprint) +
         (footprint.first.isFalse() ? "" : " + " + operandTextOf(footprint.first));
}

bool areAlike(const Footprint &a, const Footprint &b) {
  auto elementOf = [](const Base &base) {
    return (base.object ? base.object->type : base.pointer->type)->element;
  };
  return !a.isWhole && !b.isWhole && a.first == b.first && a.length == b.length &&
         elementOf(a.base)->identity == elementOf(b.base)->identity;
}

std::string samenessOf(const Guard::Pair &pair) {
  return startOf(pair.one) + " == " + startOf(pair.other);
}

void Guard::add(const Guard &other) {
  condition = condition && other.condition;
  for (const std::string &finding : other.findings)
    if (!llvm::is_contained(findings, finding)) findings.push_back(finding);
  llvm::append_range(disjoint, other.disjoint);
}

std::vector<Formula> Guard::formulas() const {
  std::vector<Formula> all = {condition};
  for (const Pair &pair : disjoint)
    for (const Footprint *range : {&pair.one, &pair.other}) {
      llvm::append_range(all, std::array{range->first, range->length});
      if (range->base.pointer) all.emplace_back(*range->base.pointer);
    }
  return all;
}

std::vector<std::string> testsOf(const Guard &guard) {
  std::vector<std::string> tests;
  std::vector<Formula> parts = conjunctsOf(guard.condition);
  tests.reserve(parts.size());
  bool isAlone = parts.size() + guard.findings.size() + guard.disjoint.size() == 1;
  for (const Formula &part : parts)
    tests.push_back(isAlone || disjunctsOf(part).size() == 1 ? textOf(part) : operandTextOf(part));
  for (const std::string &finding : guard.findings)
    tests.push_back(isAlone || finding.find("||") == std::string::npos ? finding
                                                                       : "(" + finding + ")");
  for (const Guard::Pair &pair : guard.disjoint) {
    std::string apart =
        "PW_DISJOINT(" + rangeTextOf(pair.one) + ", " + rangeTextOf(pair.other) + ")";
    if (pair.mayBeSame) apart += " || " + samenessOf(pair);
    tests.push_back(pair.mayBeSame && !isAlone ? "(" + apart + ")" : apart);
  }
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
