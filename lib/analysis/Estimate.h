#pragma once

#include "analysis/Nest.h"

namespace pwadvise::analysis {

/// A rough quantity that depends on sizes: a polynomial in entry values, with real coefficients.
/// Nothing that is proved rests on one.
class Estimate {
public:
  Estimate(double value = 0);
  explicit Estimate(const Symbol &symbol);

  Estimate operator+(const Estimate &other) const;
  Estimate operator-(const Estimate &other) const { return *this + other * -1; }
  Estimate operator*(const Estimate &other) const;

  std::vector<const Symbol *> symbols() const;
  Estimate substitute(llvm::function_ref<Estimate(const Symbol &)> valueOf) const;
  double at(llvm::function_ref<double(const Symbol &)> valueOf) const;

  /// Without the terms that larger ones dwarf: `n * n` for `n * n - 4 * n + 4`.
  Estimate leading() const;

  /// C text that is true where the estimate is positive, to two digits.
  std::string positivity() const;

private:
  using Factors = std::vector<std::pair<unsigned, const Symbol *>>; ///< Sorted by their ids.
  std::map<Factors, double> terms;
};

/// `formula` in a middling iteration of the nest, with the values that are known. What only the
/// data can tell is `guess`.
Estimate estimateOf(Context &context, const Nest &nest, const Formula &formula, double guess);

/// The value if each size is what the profile has, or else 1000.
double typical(const Context &context, const Estimate &estimate);

/// Gives those sizes in `estimate` that the profile lacks the one value with which it is `value`.
void fitSizes(Context &context, const Estimate &estimate, double value);

} // namespace pwadvise::analysis
