#pragma once

#include "analysis/Guard.h"
#include "analysis/Survey.h"
#include "patterns/Parallelism.h"

namespace pwadvise::patterns {

/// Whether the iterations of a loop, as it is written, can run in parallel.
struct Verdict {
  const Stmt *loop = nullptr;
  analysis::Nest nest;
  std::optional<Obstacle> obstacle; ///< If there is one, nothing below has a meaning.
  Parallelism parallelism;
  analysis::Survey survey; ///< What must be measured before the guard can be tested.
  analysis::Slice replay;  ///< What leads to the failures that the survey does not look for.
  analysis::Guard guard;
  analysis::Formula asserted = 1; ///< About macros and constants: true with today's flags.
  std::vector<Note> reasons;      ///< For the guard and the assertion.
};

Verdict judge(analysis::Context &context, const Stmt &loop, const Options &options);

} // namespace pwadvise::patterns
