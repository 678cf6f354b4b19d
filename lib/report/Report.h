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
  std::optional<double> benefit; ///< Of a rewritten nest: the seconds that it should save.
};

struct RegionSummary {
  struct Array {
    std::string section;
    std::string moves; ///< `to`, `from`, `tofrom` or `alloc`.
  };

  Span span;
  std::string function;
  std::vector<Array> arrays;
  std::vector<Note> updates;
  std::optional<std::string> guard;
};

/// All that a run has to say about the source, in no particular format.
struct Report {
  std::vector<LoopSummary> loops;
  std::vector<RegionSummary> regions;
  std::vector<Diagnostic> diagnostics;
};

} // namespace pwadvise::report
