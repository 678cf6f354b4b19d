#pragma once

#include "analysis/Execution.h"

namespace pwadvise::check {

/// Those among whom a race may be: the teams or the threads that a construct starts, or else the
/// iterations of its loop, which it runs side by side whoever reaches it.
struct Team {
  const analysis::Construct *construct;
  const analysis::Loop *members; ///< What is declared as deep as this is not shared.

  bool isOfTeams() const { return members == construct->teams; }
  bool isOfThreads() const { return members == construct->threads; }
  bool isOfLanes() const { return !isOfTeams() && !isOfThreads(); }
  /// `threads`, `teams`, `gangs`, `lanes` or `tasks`.
  std::string name() const;

  /// The construct from `inner` outwards that divides work among the members, if any does.
  const analysis::Construct *shareAround(const analysis::Construct *inner) const;
};

/// Those that `construct` makes, the innermost first.
std::vector<Team> teamsOf(const analysis::Execution &execution,
                          const analysis::Construct &construct);

/// Whether the loop of `construct` is said to have independent iterations.
bool isAssertedParallel(const analysis::Construct &construct);

} // namespace pwadvise::check
