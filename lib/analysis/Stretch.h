#pragma once

#include "analysis/Footprint.h"

namespace pwadvise::analysis {

/// One statement, or several that follow each other in a block.
struct Stretch {
  const Stmt *first;
  const Stmt *last;

  auto operator<=>(const Stretch &) const = default;
  std::vector<const Stmt *> statements() const;
  Span span() const { return {first->span.file, first->span.begin, last->span.end, true}; }
  bool contains(const Stmt *stmt) const;
  bool hasJumpOut() const;
};

/// What a statement does to memory, in terms of the values that it is reached with.
struct Summary {
  struct Part {
    enum class Extent {
      Section,
      Measured, ///< Only a dry run can tell, so the statement is walked as well.
      Unknown,
    };

    Footprint section;
    const Expr *place; ///< One of the accesses.
    Extent extent = Extent::Section;
    bool isOnDevice = true;
  };

  std::vector<Part> parts;
  Formula runs = 1;     ///< Where the sections are touched.
  Formula expected = 1; ///< Where it fails, the host may touch anything in the parts' arrays.
  std::vector<const Variable *> changed;
  std::vector<const Symbol *> wanted; ///< Its visits give the values of these.
  bool isAll = true;                  ///< It stands for the statement, rather than adding to it.
};

/// Where the summarised statements of a program are.
struct Outline {
  std::multimap<const Stmt *, const Summary *> summaries;
  std::set<const Stmt *> around; ///< Those that are one, hold one or call one.
};

/// All that a stretch does, through the functions that it calls, as the one iteration of a nest.
/// Pointers that it only swaps keep their first values here, and are listed as exchanged.
struct Course {
  struct Visit {
    const Summary *summary;
    const Loop *loop;
    Formula reach;
    Formula runs;
    bool isExpected; ///< The nest's requirements make sure of that.
    std::vector<std::pair<Base, std::vector<Step>>> starts; ///< Of each part.
    std::map<const Symbol *, Formula> values;
  };

  Nest nest;
  std::vector<Visit> visits;
  std::vector<std::pair<Base, Base>> exchanged;
  std::vector<const Stmt *> unseen; ///< Those that run code which may touch anything.

  std::vector<const Stmt *> waits; ///< Those that wait for a transfer.
  bool mayThrow = false;
  bool picksPointers = false; ///< Some of `exchanged` are not swapped but chosen between.

  /// What keeps the description from being complete, if anything.
  const Obstacle *whereLost() const;
  bool isFollowed() const { return !whereLost(); }
};

/// In the statements around summarised ones, a test of data that ends the program, or ends a time
/// loop before its first kernel, is taken to pass. Without summaries the description is exact.
Course describe(Context &context, Stretch stretch, const Outline &outline);

} // namespace pwadvise::analysis
