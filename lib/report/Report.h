#pragma once

#include "analysis/Profile.h"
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
  // Of the two innermost loops: how many fronts on the next iteration is, and the sign of the step.
  std::pair<int64_t, int64_t> weights;
  std::pair<int, int> directions;
};

/// A part of an array, and which way it is copied.
struct Range {
  std::string section;
  std::string moves; ///< `to`, `from`, `tofrom` or `alloc`.
};

/// What the threads of a loop do about a variable that it writes.
struct Scoping {
  std::string name;
  /// `private`, `firstprivate`, `lastprivate`, `reduction`, `scan`, `induction` or `selection`.
  std::string sharing;
  std::string op; ///< Of a reduction or a scan.
};

struct LoopSummary {
  Span keyword;
  Span span;
  std::string function;
  unsigned depth = 1;
  std::string verdict;
  std::string id; ///< Of its remark.
  std::vector<std::string> patterns;
  std::optional<std::string> guard;
  std::vector<Scoping> scoping;
  std::vector<Range> ranges; ///< Of a nest that is rewritten for a device.
  std::vector<std::string> transforms;
  std::optional<Fronts> fronts;
  bool isRewritten = false;
  std::optional<double> benefit; ///< Of a rewritten nest: the seconds that it should save.
  std::optional<double> share;   ///< Of the program's work, if loops are ranked.
  std::optional<analysis::Profile::Counts> counts;
  // These two are known only if loops are ranked.
  bool hasDirective = false;
  bool holdsParallelWork = false; ///< Most of its work is in parallel loops, or in calls of them.

  bool isParallel() const { return verdict != "sequential" && verdict != "unknown"; }
};

struct RegionSummary {
  Span span;
  std::string function;
  std::vector<Range> arrays;
  std::vector<Note> updates;
  std::optional<std::string> guard;
};

/// What went into the analysis.
struct Coverage {
  size_t sources = 0;
  size_t headers = 0; ///< The project's own.
  size_t broken = 0;  ///< Sources that do not compile.
  size_t others = 0;  ///< Those that the build has besides.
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
  Coverage coverage;
  bool isMeasured = false; ///< Shares and benefits come from a profile.
};

/// `file:line`.
inline std::string placeOf(Span span) {
  return span.file->name + ":" + std::to_string(span.file->positionOf(span.begin).line);
}

/// "1 loop", "2 loops".
inline std::string counted(size_t count, const std::string &noun) {
  return std::to_string(count) + " " + noun + (count == 1 ? "" : "s");
}

} // namespace pwadvise::report
