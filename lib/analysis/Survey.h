#pragma once

#include "analysis/Footprint.h"

namespace pwadvise::analysis {

/// A dry run of a nest that only notes which elements it will touch. It finds the ranges that
/// depend on data:
///
///   for (r = 0; r < n; r++)                     for (r = 0; r < n; r++)
///     for (k = p[r]; k < p[r + 1]; k++)           for (k = p[r]; k < p[r + 1]; k++)
///       y[col[k]] += x[r];                          cover(y_first, y_end, col[k]);
struct Survey {
  struct Range {
    Base base;
    const Symbol *first;
    const Symbol *end;
  };

  /// Widens a range to hold a subscript, if some tests come out as given.
  struct Probe {
    size_t range;
    const Expr *subscript;
    std::vector<std::pair<const Expr *, bool>> tests;
  };

  std::vector<Range> ranges;
  std::set<const Stmt *> kept; ///< Of a loop or an `if`, only the header; the rest is listed too.
  std::multimap<const Stmt *, Probe> probes;
  /// Variables from outside the nest that the dry run may overwrite, as the nest then does.
  std::set<const Variable *> scratch;

  /// The dry run comes before the test for overlap, and a value that the nest would have replaced
  /// could take it outside an array. So these two must not both be true.
  bool mayReadStale = false;
  bool readsIndirectly = false;

  bool measures(const Base &base) const;
};

/// The footprint of `accesses`. If formulas cannot keep it inside the object, `survey` is extended
/// to measure it; that fails if the subscripts depend on what the nest writes.
OrObstacle<Footprint> measure(Context &context, const Nest &nest, const Accesses &accesses,
                              const Formula &assumed, Survey &survey, bool mayOverreach);

} // namespace pwadvise::analysis
