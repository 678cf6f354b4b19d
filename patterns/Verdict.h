#pragma once

#include "analysis/Guard.h"
#include "analysis/Survey.h"
#include "patterns/Split.h"
#include "patterns/Wavefront.h"

namespace pwadvise::patterns {

/// Whether the iterations of a loop can run in parallel: as it is written, or front by front.
struct Verdict {
  const Stmt *loop = nullptr;
  analysis::Nest nest;
  std::optional<Obstacle> obstacle; ///< If there is one, nothing below has a meaning.
  Parallelism parallelism;
  std::optional<Wavefront> wavefront;
  std::optional<Split> split;
  std::optional<Obstacle> asWritten; ///< What makes one of those two necessary.
  analysis::Slice totals;            ///< What adds up the totals of its scans.
  analysis::Survey survey;           ///< What must be measured before the guard can be tested.
  analysis::Slice replay; ///< What leads to the failures that the survey does not look for.
  analysis::Guard guard;
  analysis::Formula asserted = 1; ///< About macros and constants: true with today's flags.
  std::vector<Note> reasons;      ///< For the guard and the assertion.

  const Band *band() const { return wavefront ? &wavefront->band : split ? &split->band : nullptr; }
  /// Whether one directive on the loop, with its clauses, would do.
  bool isPlain() const { return !obstacle && !band() && parallelism.scans.empty(); }
};

Verdict judge(analysis::Context &context, const Stmt &loop, const Options &options);

/// Completes the guard, so that it tests what the nest and its parallelism require, and that the
/// bases do not overlap.
std::optional<Obstacle> completeGuard(analysis::Context &context, Verdict &verdict,
                                      const Options &options);

} // namespace pwadvise::patterns
