#pragma once

#include "patterns/Verdict.h"

namespace pwadvise::plan {

/// A variable that each iteration declares afresh, and computes from its own number.
struct Stepping {
  const Variable *variable;
  std::string start;       ///< What `value` counts from: a pointer's array, or a saved number.
  analysis::Formula value; ///< Or, with a floating-point `step`, the number of steps.
  analysis::Formula last;  ///< The same after the loop.
  const Expr *step = nullptr;
  bool isUsed = true;  ///< By the body.
  bool isLive = false; ///< After the loop.
};

/// A variable of which each block has a copy.
struct Partial {
  const Variable *variable;
  std::string results; ///< The array of what each block ends with.
  std::string start;   ///< Holds what the copies start as, unless that is the identity of `op`.
  Operator op = Operator::None;               ///< None in a selection.
  std::optional<analysis::Footprint> section; ///< If it is an array.
};

struct SelectionPlan {
  patterns::Selection selection;
  std::string flag;  ///< Whether a block has written the variables.
  std::string flags; ///< The array of those.
  const Variable *counter;
};

/// A scan takes two passes. The first finds the total of each block, from which the host works out
/// what each starts with in the second.
struct ScanPlan {
  patterns::Scan scan;
  const Variable *running; ///< The scan's own variable, or a new one for an array.
  std::string totals;
  std::string total; ///< Holds one of them.
};

/// How a loop is restructured, if a directive alone will not do. At its fullest:
///
///   for (long block = 0; block < 8192; block++) {       this gets the directive
///     double best = best_start;                         partials
///     for (long turn = turns * block / 8192; ...) {     the new header
///       double *p = p_first + 2 * turn;                 steppings
///       the body
///     }
///     best_of[block] = best;
///   }
///   for (long block = 0; block < 8192; block++) ...     combines them, in order
struct Shape {
  /// What is computed before the loop, each as a `long`.
  std::vector<std::pair<std::string, analysis::Formula>> locals;
  const analysis::Symbol *turn = nullptr; ///< The counter of the new header, if there is one.
  analysis::Formula turns;
  std::vector<Stepping> steppings;

  int64_t blocks = 0;
  std::string block;
  std::string end;     ///< The first turn of the next block.
  std::string element; ///< Counts through an array's copy.
  std::vector<Partial> partials;
  std::vector<SelectionPlan> selections;
  std::vector<ScanPlan> scans;
  analysis::Slice totals; ///< The first pass of the scans.
  /// In a wavefront, the number of runs of the innermost loop. Each is a block, and its copies are
  /// kept in memory from one point to the next.
  std::optional<analysis::Formula> rows;

  /// Whether combining the blocks looks at the arrays again.
  bool readsDataAfter() const {
    return std::ranges::any_of(
        selections, [](const SelectionPlan &each) { return each.selection.indexTest != nullptr; });
  }
  bool isChanged() const { return turn || !steppings.empty(); }
};

} // namespace pwadvise::plan
