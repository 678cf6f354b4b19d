#pragma once

#include "analysis/Footprint.h"
#include "analysis/Trace.h"

namespace pwadvise::analysis {

/// A dry run of a nest that only notes which elements it will touch. It finds the ranges that
/// depend on data, and tests what no formula can:
///
///   for (r = 0; r < n; r++)                     for (r = 0; r < n; r++)
///     for (k = p[r]; k < p[r + 1]; k++)           for (k = p[r]; k < p[r + 1]; k++)
///       y[col[k]] += x[r];                          PW_COVER(y_first, y_end, col[k]);
struct Survey {
  struct Range {
    Base base;
    const Symbol *first;
    const Symbol *end;
  };

  /// A list of the part of each row that the nest touches. An ordinary array is one row.
  struct RowList {
    Base base;
    std::string name;
    const Access *overreach = nullptr; ///< As in a `Footprint`.
  };

  std::vector<Range> ranges;
  std::vector<RowList> rowLists;
  std::vector<std::string> claims; ///< Records of which iteration has touched each element.
  std::string failed;              ///< A flag that is set on reaching a failure in the slice.
  Slice slice;
  std::vector<Trace> traces;
  TraceNames names;
  std::vector<std::string> takenNames;

  bool isEmpty() const {
    return ranges.empty() && rowLists.empty() && claims.empty() && failed.empty();
  }
  bool measures(const Base &base) const;
  /// A name for one more variable, of the survey's or of the rewrite's.
  std::string nameFor(const Nest &nest, const std::string &stem);
};

/// The footprint of `accesses`. If formulas cannot keep it inside the object, `survey` is extended
/// to measure it; that fails if the subscripts depend on what the nest writes.
OrObstacle<Footprint> measure(Context &context, const Nest &nest, const Accesses &accesses,
                              const Formula &assumed, Survey &survey, bool mayOverreach);

/// Extends `survey` to see whether the nest would reach `failure`, if it can.
bool lookFor(Context &context, const Nest &nest, const Failure &failure, Survey &survey);

/// Extends `survey` to see whether two iterations use one outermost subscript, and returns the test
/// that they do not.
std::optional<std::string> testDistinctness(Context &context, const Nest &nest,
                                            const Accesses &accesses, Survey &survey);

/// Extends `survey` to list the rows that `accesses` touch, wherever `assumed` holds.
OrObstacle<Survey::RowList> listRows(Context &context, const Nest &nest, const Accesses &accesses,
                                     const Formula &assumed, Survey &survey);

} // namespace pwadvise::analysis
