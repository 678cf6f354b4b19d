#pragma once

#include "model/Diagnostic.h"
#include "model/Program.h"
#include "model/Target.h"

#include <map>
#include <set>

namespace pwadvise::plan {

/// The comment before the sequential copy of a guarded loop.
inline constexpr std::string_view FallbackMarker = "/* pwadvise: sequential fallback */";

/// The comment before the dry run that measures a loop's ranges.
inline constexpr std::string_view SurveyMarker =
    "/* pwadvise: find the ranges that the loop touches */";

/// The comment before a loop that starts or combines the copies of a loop's blocks.
inline constexpr std::string_view BlocksMarker = "/* pwadvise: one block after another */";

/// The comment before the iteration that is run again to report its failure.
inline constexpr std::string_view ReplayMarker = "/* pwadvise: report the first failure */";

/// The comment before a function that rewritten loops use.
inline constexpr std::string_view SupportMarker = "/* pwadvise: support */";

/// The start of the comment before a function's variant, which goes on with the original's name.
inline constexpr std::string_view VariantMarker = "/* pwadvise: for the device, a copy of ";

/// The start of the comment before the loops over a wavefront's tiles.
inline constexpr std::string_view WavefrontMarker = "/* pwadvise: a wavefront";

/// The function by which rewritten code begins to keep data on a CUDA device.
inline constexpr std::string_view EnterFunction = "pw_enter";

/// The marker before `function`, if it is support code.
const Span *supportMarkerOf(const Function &function);

/// Why `loop` is not worth analysing, if it is one of those.
std::optional<Obstacle> checkTiles(const Stmt &loop);

/// The OpenMP and OpenACC directives that a program already has, and what they govern.
class Directives {
public:
  explicit Directives(const Program &program);

  /// Why `loop` must not be given a directive, if it must not.
  std::optional<Obstacle> conflictWith(const Stmt &loop, Target target) const;
  bool isRoutine(const Function &function) const;
  const std::set<const Variable *> &linked() const { return linkedGlobals; }

private:
  void attach(const Function &function);
  void markCallees(const Stmt &code, Span directive);

  std::set<const Variable *> linkedGlobals;
  std::map<const Stmt *, Span> governed;
  std::map<const Function *, Span> called; ///< From a governed statement.
  std::optional<Span> residentData;        ///< Data that stays on the device beyond any block.
};

} // namespace pwadvise::plan
