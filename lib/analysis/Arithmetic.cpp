#include "analysis/Arithmetic.h"

#include "analysis/Symbol.h"

#include "llvm/ADT/STLExtras.h"

#include <set>

namespace pwadvise::analysis {
namespace {

constexpr size_t MostCases = 8;

/// `term` divided by `by`, if that leaves nothing over.
std::optional<Formula::Term> exactQuotient(Formula::Term term, const Formula::Term &by) {
  if (term.coefficient % by.coefficient != 0) return std::nullopt;
  term.coefficient /= by.coefficient;
  for (const auto &factor : by.factors) {
    auto same =
        llvm::find_if(term.factors, [&](auto &own) { return Formula(*own) == Formula(*factor); });
    if (same == term.factors.end()) return std::nullopt;
    term.factors.erase(same);
  }
  return term;
}

/// A symbol that `condition` gives a value to, and that value.
std::optional<std::pair<const Symbol *, Formula>> solved(const Formula &condition) {
  if (!condition.atom() || condition.atom()->kind != Atom::Kind::Zero) return std::nullopt;
  const Formula &gap = condition.atom()->operands[0];
  for (const Formula::Term &term : llvm::reverse(gap.terms())) {
    const Symbol *symbol = term.monomial().symbol();
    if (!symbol || abs(term.coefficient) != 1 || isConstant(*symbol)) continue;
    Formula value = Formula(*symbol) - gap * term.coefficient;
    if (!value.mentions(*symbol)) return std::pair(symbol, value);
  }
  return std::nullopt;
}

void findProducts(const Formula &formula, std::set<Formula> &products) {
  for (const Formula::Term &term : formula.terms()) {
    if (term.factors.size() > 1) products.insert(term.monomial());
    for (const auto &factor : term.factors)
      for (const Formula &operand : factor->operands) findProducts(operand, products);
  }
}

Formula expandEqualities(const Formula &condition, size_t mostCases) {
  std::vector<Formula> parts = conjunctsOf(condition);
  for (const Formula &part : parts)
    if (auto solution = solved(part)) {
      auto &[symbol, value] = *solution;
      return expandEqualities((condition && symbol->bounds()).substitute(*symbol, value),
                              mostCases);
    }
  for (Formula &part : parts) {
    std::vector<Formula> cases = disjunctsOf(part);
    auto hasEquation = [](const Formula &each) { return llvm::any_of(conjunctsOf(each), solved); };
    if (cases.size() < 2 || cases.size() > mostCases || llvm::none_of(cases, hasEquation)) continue;
    part = 1;
    for (Formula &each : cases)
      each = expandEqualities(allOf(parts) && each, mostCases / cases.size());
    return anyOf(cases);
  }
  return condition;
}

} // namespace

std::optional<Formula> apply(Operator op, const Formula &a, const Formula &b) {
  switch (op) {
  case Operator::Add: return a + b;
  case Operator::Subtract: return a - b;
  case Operator::Multiply: return a * b;
  case Operator::Divide: return quotient(a, b);
  case Operator::Remainder: return remainder(a, b);
  case Operator::Negate: return -a;
  case Operator::Not: return equal(a, 0);
  case Operator::And: return !equal(a, 0) && !equal(b, 0);
  case Operator::Or: return !equal(a, 0) || !equal(b, 0);
  case Operator::Less: return less(a, b);
  case Operator::LessEqual: return lessEqual(a, b);
  case Operator::Greater: return less(b, a);
  case Operator::GreaterEqual: return lessEqual(b, a);
  case Operator::Equal: return equal(a, b);
  case Operator::NotEqual: return !equal(a, b);
  case Operator::Min: return minimum(a, b);
  case Operator::Max: return maximum(a, b);
  case Operator::ShiftLeft: {
    std::optional<Integer> bits = b.constant();
    if (!bits || *bits < 0 || *bits > 62) return std::nullopt;
    return a * (int64_t(1) << static_cast<int64_t>(*bits));
  }
  default: return std::nullopt;
  }
}

Division divide(const Formula &a, const Formula &divisor) {
  Division result{0, 0};
  for (Formula rest = a; !rest.isFalse();) {
    Formula::Term highest = rest.terms().back();
    if (std::optional<Formula::Term> times = exactQuotient(highest, divisor.terms().back())) {
      result.quotient = result.quotient + Formula(std::vector{*times});
      rest = rest - Formula(std::vector{*times}) * divisor;
    } else {
      result.remainder = result.remainder + Formula(std::vector{highest});
      rest = rest - Formula(std::vector{highest});
    }
  }
  return result;
}

Formula productsOf(const Formula &known, const Formula &subject) {
  std::set<Formula> wanted, sides;
  findProducts(subject, wanted);
  for (const Formula &part : wanted.empty() ? std::vector<Formula>() : conjunctsOf(known)) {
    const Atom *atom = part.atom();
    if (atom && atom->kind == Atom::Kind::NonNegative &&
        llvm::all_of(atom->operands[0].terms(), [](const Formula::Term &term) {
          return term.factors.empty() || term.monomial().symbol();
        }))
      sides.insert(atom->operands[0]);
  }
  // `k >= 0` and `n > k` also give `n > 0`.
  for (const Formula &a : std::set(sides))
    for (const Formula &b : std::set(sides))
      if (a.symbols().size() == 1 && b.symbols().size() == 2 && (a + b).symbols().size() == 1)
        sides.insert(a + b);
  Formula all = 1;
  for (auto a = sides.begin(); a != sides.end(); ++a)
    for (auto b = a; b != sides.end(); ++b) {
      std::set<Formula> products;
      findProducts(*a * *b, products);
      if (std::ranges::includes(wanted, products)) all = all && lessEqual(0, *a * *b);
    }
  return all;
}

Formula expandEqualities(const Formula &condition) {
  return expandEqualities(condition, 4 * MostCases);
}

} // namespace pwadvise::analysis
