#pragma once

#include "model/Diagnostic.h"

#include <optional>

namespace pwadvise::report {

/// The order in which a wavefront can run.
struct Fronts {
  std::vector<std::string> counters;
  /// How far the counters move along each dependence: a number, or `+`, `-`, `0+`, `0-` or `*`.
  std::vector<std::vector<std::string>> distances;
  std::string front;                ///< What is the same all over a front.
  std::vector<std::string> picture; ///< The numbers of the fronts, in a corner of the nest.
};

struct LoopSummary {
  Span keyword;
  std::string function;
  unsigned depth = 1;
  std::string verdict;
  std::vector<std::string> patterns;
  std::optional<std::string> guard;
  std::vector<std::string> transforms;
  std::optional<Fronts> fronts;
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

/// What `--check` has looked at.
struct CheckSummary {
  size_t directives = 0;
  std::optional<size_t> errorsLeft; ///< After the fixes, if they were applied.
};

/// All that a run has to say about the source, in no particular format.
struct Report {
  std::vector<LoopSummary> loops;
  std::vector<RegionSummary> regions;
  std::vector<Diagnostic> diagnostics;
  std::optional<CheckSummary> checked;
};

} // namespace pwadvise::report
