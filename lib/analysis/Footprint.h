#pragma once

#include "analysis/Dependence.h"

namespace pwadvise::analysis {

/// The part of one base that a loop nest touches, as a single range of its outermost subscript.
///
///   for (i = 1; i < n - 1; i++) b[i] = a[i - 1] + a[i + 1];
///
/// gives a[0:n], read, and b[1:n-2], written in full, both assuming that n > 2.
struct Footprint {
  Base base;
  bool isWhole = false; ///< A variable that is not an array.
  Formula first;
  Formula length = 1;
  Formula condition = 1; ///< What the range rests on, besides what was assumed.
  /// An access that happens only on some data, and whose range may reach outside the object.
  const Access *overreach = nullptr;
  bool isClamped = false; ///< Only the declared extent keeps such an access inside the object.
  bool isLoose = false;   ///< Its ends may not be touched.
  bool isWritten = false;
  const Assumption *assumption = nullptr; ///< The user's word for its length.

  Formula last() const { return first + length - 1; }
};

/// The text of a pointer to the element that the footprint counts from.
std::string startOf(const Footprint &footprint);

/// A domain that holds `domain`, and of which isl can see all.
Formula foreseeablePartOf(const Formula &domain);

/// `accesses`, without those that repeat the first `steps` of another's path. Where the branches of
/// a test all touch the same element, the test drops out.
std::vector<Access> distinctAccesses(Solver &solver, const Accesses &accesses, size_t steps);

/// That every loop of the nest runs at least once, as far as that can be said on entry.
Formula everyLoopRuns(Context &context, const Nest &nest);

/// Fails, with the access to blame, when a subscript has no bound that can be computed on entry.
OrObstacle<Footprint> footprintOf(Context &context, const Nest &nest, const Accesses &accesses,
                                  const Formula &assumed);

/// Whether `accesses` leave no element of `footprint` untouched.
bool isDense(Context &context, const Footprint &footprint, const Accesses &accesses,
             const Formula &assumed);

/// Whether the nest writes all of `footprint` and reads none of what was there before.
bool isOverwritten(Context &context, const Nest &nest, const Footprint &footprint,
                   const Accesses &accesses, const Formula &assumed);

} // namespace pwadvise::analysis
