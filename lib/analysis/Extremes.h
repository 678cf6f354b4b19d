#pragma once

#include "analysis/Solver.h"

namespace pwadvise::analysis {

struct Extreme {
  Formula value;
  Formula condition = 1; ///< On entry values. Where it is false, so may `value` be.
};

/// The least of `value` over the inner symbols that make `domain` true, where there are some.
/// Indices may be multiplied by entry values: for 0 <= i < m and 1 <= j < n, the least of
/// `i * ld + j` is 1 on the condition `ld >= 0`.
std::optional<Extreme> leastOver(Solver &solver, const Formula &value, const Formula &domain,
                                 const Formula &context);
std::optional<Extreme> mostOver(Solver &solver, const Formula &value, const Formula &domain,
                                const Formula &context);

/// The non-constant formulas by which `value` multiplies inner symbols, the lowest degree first.
std::vector<Formula> stridesOf(const Formula &value);

/// A condition that holds wherever `value` is zero, and that isl can follow even if `value`
/// multiplies indices by strides: `(i - k) * n + (j - l)` is zero only if `i == k && j == l`, or
/// if `j - l` is at least as large as `n`.
Formula mayBeZero(const Formula &value);

/// The first of those cases alone: `i == k && j == l`.
Formula isZeroByRows(const Formula &value);

} // namespace pwadvise::analysis
