#pragma once

#include "report/Report.h"

namespace pwadvise::report {

/// What to know first of a whole project. It points into a report whose loops are ranked.
struct Overview {
  struct Group {
    std::string id;
    size_t count = 0;
    const LoopSummary *greatest = nullptr; ///< The loop with the largest share of the work.
  };

  std::vector<Group> patterns;  ///< The commonest first.
  std::vector<Group> obstacles; ///< Likewise.
  /// The parallel loops that lie in no other, by their shares.
  std::vector<const LoopSummary *> opportunities;
  /// The loops that are not parallel, and whose work is mostly in none that is, by their shares.
  std::vector<const LoopSummary *> bottlenecks;
};

Overview overviewOf(const Report &report);

/// The greatest first, and equal ones in the order of their report.
void sortByShare(std::vector<const LoopSummary *> &loops);

/// "6 loops: 5 parallel, 1 sequential; 5 rewritten".
std::string tallyOf(const std::vector<LoopSummary> &loops);

/// "41.2%", "<0.1%".
std::string percentageOf(double share);

/// What the shares rest on, as it reads after "by".
const char *basisOf(const Report &report);

/// The tables of `--summary`.
std::string toSummaryText(const Report &report);

/// Only those of the loops that matter most.
std::string toRankingText(const Report &report);

} // namespace pwadvise::report
