#include "analysis/Extremes.h"

#include "analysis/Arithmetic.h"
#include "analysis/Symbol.h"

#include "llvm/ADT/STLExtras.h"

#include <map>

namespace pwadvise::analysis {
namespace {

Formula innerPartOf(const Formula &value) {
  std::vector<Formula::Term> terms = value.terms();
  std::erase_if(terms,
                [](const Formula::Term &term) { return !term.monomial().mentions(isInner); });
  return Formula(std::move(terms));
}

/// The greatest number that divides all the terms of `value`.
Integer contentOf(const Formula &value) {
  Integer common(0);
  for (const Formula::Term &term : value.terms()) common = gcd(common, abs(term.coefficient));
  return common;
}

Formula primitivePartOf(const Formula &value) {
  return quotient(value,
                  value.terms().back().coefficient < 0 ? -contentOf(value) : contentOf(value));
}

/// The length of the shortest rows that `value` counts in, or 0 if there are none. In
/// `(i * m + j) * 3 + k` it is `3 * m`.
Formula rowLengthOf(const Formula &value) {
  std::vector<Formula> strides = stridesOf(value);
  if (strides.empty()) return 0;
  return strides.front() * contentOf(innerPartOf(divide(value, strides.front()).quotient));
}

} // namespace

std::vector<Formula> stridesOf(const Formula &value) {
  std::map<Formula, Formula> coefficients;
  for (const Formula::Term &term : value.terms()) {
    Formula inner = 1, outer = term.coefficient;
    for (const auto &factor : term.factors) {
      Formula &side = Formula(*factor).mentions(isInner) ? inner : outer;
      side = side * Formula(*factor);
    }
    if (!inner.isTrue()) coefficients[inner] = coefficients[inner] + outer;
  }
  std::vector<Formula> strides;
  for (const auto &[inner, coefficient] : coefficients)
    if (!coefficient.constant()) strides.push_back(primitivePartOf(coefficient));
  llvm::sort(strides, [](const Formula &a, const Formula &b) {
    return std::pair(a.terms().back().factors.size(), a) <
           std::pair(b.terms().back().factors.size(), b);
  });
  return strides;
}

std::optional<Extreme> leastOver(Solver &solver, const Formula &value, const Formula &domain,
                                 const Formula &context) {
  std::vector<Formula> strides = stridesOf(value);
  if (strides.empty()) {
    std::optional<Formula> least = solver.least(value, domain, context);
    return least ? std::optional(Extreme{*least}) : std::nullopt;
  }
  // The least value lies in the first row, provided that no later row reaches back before it.
  const Formula &stride = strides.back();
  Formula row = innerPartOf(divide(value, stride).quotient), rest = value - row * stride;
  if (row.isFalse() || stridesOf(rest).size() >= strides.size()) return std::nullopt;
  std::optional<Formula> first = solver.least(row, domain, context);
  if (!first) return std::nullopt;
  std::optional<Extreme> inFirst = leastOver(solver, rest, domain && equal(row, *first), context);
  std::optional<Extreme> inAny = leastOver(solver, rest, domain, context);
  if (!inFirst || !inAny) return std::nullopt;
  return Extreme{*first * stride + inFirst->value,
                 inFirst->condition && inAny->condition &&
                     lessEqual(inFirst->value, inAny->value + stride)};
}

std::optional<Extreme> mostOver(Solver &solver, const Formula &value, const Formula &domain,
                                const Formula &context) {
  std::optional<Extreme> least = leastOver(solver, -value, domain, context);
  if (least) least->value = -least->value;
  return least;
}

Formula isZeroByRows(const Formula &value) {
  Formula stride = rowLengthOf(value);
  if (stride.isFalse()) return equal(value, 0);
  auto [rows, rest] = divide(value, stride);
  return isZeroByRows(rows) && isZeroByRows(rest);
}

Formula mayBeZero(const Formula &value) {
  // Each stride multiplies the cases by three or more.
  constexpr size_t MostStrides = 8;
  Formula stride = rowLengthOf(value);
  if (stride.isFalse() || stridesOf(value).size() > MostStrides) return equal(value, 0);
  auto [rows, rest] = divide(value, stride);

  Formula cases = 0;
  for (int64_t apart : {0, -1, 1})
    cases = cases || (mayBeZero(rows - apart) && mayBeZero(rest + stride * apart));
  for (int64_t side : {-1, 1}) {
    Formula isFar = stridesOf(rows).empty() ? lessEqual(2, rows * side) : 1;
    Formula back = -rest * side;
    Formula reaches = (less(0, stride) && lessEqual(stride * 2, back)) ||
                      (less(stride, 0) && lessEqual(back, stride * 2)) ||
                      (equal(stride, 0) && mayBeZero(rest));
    cases = cases || (isFar && reaches);
  }
  return cases;
}

} // namespace pwadvise::analysis
