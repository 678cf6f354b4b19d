#pragma once

#include "patterns/Verdict.h"

namespace pwadvise::instrument {

/// Why a parallel version of a loop may round otherwise than the loop does. A precision is the size
/// of the narrowest real number concerned, or 0 if there is none.
struct Rounding {
  /// The additions to sums that the threads share, in the loop's own text.
  std::vector<patterns::Update> sums;
  /// The updates of other running totals there.
  std::vector<patterns::Update> totals;
  /// The totals that the threads share, which may differ even if nothing else does.
  std::set<analysis::Base> sharedBases;
  unsigned sharedPrecision = 0;
  unsigned precision = 0;     ///< Of totals that may reach any result.
  unsigned mathPrecision = 0; ///< Of the functions that a GPU's library computes otherwise.
};

/// `keepsInsides` says that each iteration of the parallel version runs as the original's does.
Rounding roundingOf(const patterns::Verdict &verdict, bool keepsInsides);

/// The narrower of two precisions.
unsigned narrowerOf(unsigned one, unsigned other);

} // namespace pwadvise::instrument
