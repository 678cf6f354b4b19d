#include "analysis/Estimate.h"

#include "analysis/FormulaText.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"

#include <cmath>

namespace pwadvise::analysis {
namespace {

struct Estimator {
  Context &context;
  const Nest &nest;
  double guess;

  Estimate of(const Formula &formula) const {
    Estimate sum;
    for (const Formula::Term &term : formula.terms()) {
      Estimate product = std::stod(textOf(term.coefficient));
      for (const auto &factor : term.factors) product = product * of(*factor);
      sum = sum + product;
    }
    return sum;
  }

  Estimate of(const Symbol &symbol) const {
    for (const Loop &loop : nest.loops)
      if (loop.index == &symbol && loop.counter)
        return (of(loop.counter->first) + of(loop.counter->bound)) * 0.5;
    if (isInner(symbol) || (!symbol.variable && !symbol.expr) || !symbol.type->isIntegral())
      return guess;
    Formula value = today(symbol);
    if (std::optional<Integer> fixed =
            context.solver.fixedValue(value, today(knownAbout(context, nest, value))))
      return std::stod(textOf(*fixed));
    return Estimate(symbol);
  }

  Estimate of(const Atom &atom) const {
    const std::vector<Formula> &x = atom.operands;
    switch (atom.kind) {
    case Atom::Kind::Symbol: return of(*atom.symbol);
    case Atom::Kind::Quotient:
      return of(x[0]) *
             (1 / std::max(1.0, std::abs(of(x[1]).at([&](const Symbol &) { return guess; }))));
    case Atom::Kind::Select: return of(x[x[1].isFalse() ? 2 : 1]);
    case Atom::Kind::Min:
    case Atom::Kind::Max: {
      auto size = [&](const Formula &side) {
        return of(side).at([](const Symbol &) { return 1e4; });
      };
      return of(x[(size(x[0]) < size(x[1])) == (atom.kind == Atom::Kind::Min) ? 0 : 1]);
    }
    default: return 1;
    }
  }
};

std::string roughly(double value) {
  double unit = std::pow(10, std::floor(std::log10(value)) - 1);
  std::string text = llvm::formatv("{0:F6}", std::round(value / unit) * unit);
  while (text.ends_with('0') && !text.ends_with(".0")) text.pop_back();
  return text;
}

} // namespace

Estimate::Estimate(double value) {
  if (value != 0) terms[{}] = value;
}

Estimate::Estimate(const Symbol &symbol) : terms{{{{symbol.id, &symbol}}, 1}} {}

Estimate Estimate::operator+(const Estimate &other) const {
  Estimate sum = *this;
  for (const auto &[factors, scale] : other.terms) sum.terms[factors] += scale;
  std::erase_if(sum.terms, [](const auto &term) { return term.second == 0; });
  return sum;
}

Estimate Estimate::operator*(const Estimate &other) const {
  Estimate product;
  for (const auto &[mine, scale] : terms)
    for (const auto &[theirs, otherScale] : other.terms) {
      Factors both;
      std::ranges::merge(mine, theirs, std::back_inserter(both));
      product.terms[both] += scale * otherScale;
    }
  return product;
}

std::vector<const Symbol *> Estimate::symbols() const {
  std::map<unsigned, const Symbol *> all;
  for (const auto &[factors, scale] : terms) all.insert(factors.begin(), factors.end());
  auto values = llvm::make_second_range(all);
  return {values.begin(), values.end()};
}

Estimate Estimate::substitute(llvm::function_ref<Estimate(const Symbol &)> valueOf) const {
  Estimate sum;
  for (const auto &[factors, scale] : terms) {
    Estimate product = scale;
    for (const auto &[id, symbol] : factors) product = product * valueOf(*symbol);
    sum = sum + product;
  }
  return sum;
}

double Estimate::at(llvm::function_ref<double(const Symbol &)> valueOf) const {
  double sum = 0;
  for (const auto &[factors, scale] : terms) {
    double product = scale;
    for (const auto &[id, symbol] : factors) product *= valueOf(*symbol);
    sum += product;
  }
  return sum;
}

Estimate Estimate::leading() const {
  constexpr double Slight = 16;
  Estimate kept;
  for (const auto &[factors, scale] : terms)
    if (llvm::none_of(terms, [&](const auto &other) {
          return other.first.size() > factors.size() && other.second * Slight >= std::abs(scale) &&
                 std::ranges::includes(other.first, factors);
        }))
      kept.terms[factors] = scale;
  return kept;
}

std::string Estimate::positivity() const {
  double unit = 0;
  for (const auto &[factors, scale] : terms)
    if (scale > 0 && (unit == 0 || scale < unit)) unit = scale;
  std::array<std::vector<std::string>, 2> sides;
  for (const auto &[factors, scale] : terms) {
    if (std::abs(scale) < unit * 1e-4) continue;
    std::string text = roughly(std::abs(scale) / unit);
    for (const auto &[id, symbol] : factors) text += " * " + operandTextOf(*symbol);
    if (factors.size() == 1 && text.starts_with("1.0 * ") && terms.size() == 2) text.erase(0, 6);
    if (factors.empty() && text.ends_with(".0") && text.size() < 12) text.resize(text.size() - 2);
    sides.at(scale < 0).insert(sides.at(scale < 0).begin(), text);
  }
  auto sumOf = [](const std::vector<std::string> &side) {
    return side.empty() ? "0" : llvm::join(side, " + ");
  };
  return sumOf(sides[0]) + " > " + sumOf(sides[1]);
}

Estimate estimateOf(Context &context, const Nest &nest, const Formula &formula, double guess) {
  bool isData = formula.mentions([&](const Symbol &symbol) {
    return isVarying(symbol) || (!isInner(symbol) && !symbol.variable && !symbol.expr);
  });
  return isData ? guess : Estimator{context, nest, guess}.of(formula).leading();
}

namespace {

double valueWith(const Profile &profile, const Estimate &estimate, double otherSize) {
  return estimate.at([&](const Symbol &symbol) {
    auto known = profile.sizes.find(&symbol);
    return known == profile.sizes.end() ? otherSize : known->second;
  });
}

} // namespace

double typical(const Context &context, const Estimate &estimate) {
  return valueWith(context.profile, estimate, 1000);
}

void fitSizes(Context &context, const Estimate &estimate, double value) {
  double low = 0, high = 1e12;
  auto isShort = [&](double size) { return valueWith(context.profile, estimate, size) < value; };
  if (!isShort(low) || isShort(high)) return;
  while (high - low > 1e-3) {
    const double middle = (low + high) / 2;
    (isShort(middle) ? low : high) = middle;
  }
  for (const Symbol *symbol : estimate.symbols()) context.profile.sizes.try_emplace(symbol, high);
}

} // namespace pwadvise::analysis
