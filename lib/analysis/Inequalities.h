#pragma once

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

#include <cstdint>
#include <vector>

namespace pwadvise::analysis {

/// Wide enough for the limits of every type that a program counts in.
using Wide = __int128;

/// `constant + coefficients[0] * x[0] + ...` is at least zero, or if `isEquation`, just zero.
/// Coefficients beyond the end are zero.
struct Inequality {
  Wide constant = 0;
  llvm::SmallVector<int64_t, 16> coefficients;
  bool isEquation = false;

  /// Within these limits, nothing that is computed from two inequalities overflows.
  static constexpr int64_t LargestCoefficient = int64_t(1) << 24;
  static constexpr Wide LargestValue = Wide(1) << 90;

  bool isWithinLimits() const;
  Wide valueAt(llvm::ArrayRef<Wide> point) const;
  bool holdsAt(llvm::ArrayRef<Wide> point) const;
};

enum class Solubility { None, Found, Unknown };

/// Looks for integers that satisfy all the rows, by Fourier-Motzkin elimination, and leaves them in
/// `point`, which has a place for each unknown. Each row that is handled is taken off `budget`.
Solubility solve(std::vector<Inequality> rows, std::vector<Wide> &point, int64_t &budget);

} // namespace pwadvise::analysis
