#pragma once

#include "model/Diagnostic.h"

#include <optional>

namespace pwadvise::report {

struct LoopSummary {
  Span keyword;
  std::string function;
  unsigned depth = 1;
  std::string verdict;
  std::vector<std::string> patterns;
  std::optional<std::string> guard;
  bool isRewritten = false;
};

/// All that a run has to say about the source, in no particular format.
struct Report {
  std::vector<LoopSummary> loops;
  std::vector<Diagnostic> diagnostics;
};

} // namespace pwadvise::report
