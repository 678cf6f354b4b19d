#pragma once

#include "analysis/Nest.h"
#include "model/Stmt.h"

#include <array>

namespace pwadvise::plan {

/// New loops that take the place of a band's headers, and run its points in another order. Each
/// line governs all those that follow, and the band's body comes last:
///
///   for (long front = 0; front < fronts; front++)           Loop
///     for (long i_tile = ...) {                             Loop, with the first level's directive
///       const long j_tile = front - 2 * i_tile;             Value
///       for (long step = 0; step < 128; step++)             Steps
///         for (long i_point = 0; i_point < 128; i_point++)  Loop, with the second level's
///           ...
///           if (j_turn < 0 || j_turn >= n) continue;        Test
///           int i = i_turn + 1;                             Counter, and then its loop's prologue
struct Scaffold {
  struct Line {
    enum class Kind { Loop, Steps, Value, Test, Counter };
    Kind kind;
    std::string name;
    analysis::Formula value; ///< The first of a loop; what must hold in a test.
    analysis::Formula end;
    bool beginsLevel = false;
    const Stmt *loop = nullptr;
    const Variable *counter = nullptr;
  };
  /// An array whose elements a CUDA block keeps in shared memory while it works on a tile. They are
  /// indexed as the tile's points are: by the thread's own, and by the step.
  struct Window {
    struct Use {
      const Expr *place;
      std::array<int64_t, 2> offset; ///< From the point's own element, in threads and in steps.
    };
    std::string name;
    analysis::Base base;
    std::vector<Use> uses; ///< The first is the point's own, and is written.
  };

  std::string comment;
  std::vector<std::string> transforms;
  std::vector<Line> lines;
  std::optional<Window> window;
  int64_t threads = 0; ///< That each team can use.
  analysis::Formula launches = 1;
  int64_t pointsInTurn = 1; ///< How many one thread runs in a launch.
};

} // namespace pwadvise::plan
