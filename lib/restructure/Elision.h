#pragma once

#include "analysis/Execution.h"
#include "model/Target.h"

namespace pwadvise::restructure {

/// Directives that can be taken out only together, leaving sequential code that does the same. The
/// loops are then rewritten like any others, so they are proved parallel anew.
struct Elision {
  std::vector<const Directive *> directives;
  std::vector<Span> loops; ///< The outermost that they share out.
  std::vector<Edit> edits;
  std::optional<Obstacle> obstacle;
  bool isOnDevice = false;
  bool onlyDeclares = false; ///< It must stay while any other that is on the device does.

  Span place() const { return directives.front()->words; }
};

/// One for each parallel region and each kernel that is not already written for `target`. Kernels
/// that share resident data have one between them. `defects` are those of the same program.
std::vector<Elision> elisionsOf(analysis::Context &context, const std::vector<Diagnostic> &defects,
                                Target target);

/// Why `region` would do something else with one thread and no copies, if it would. Otherwise it
/// adds the edits that this takes, apart from removing the directives. In Serial.cpp.
std::optional<Obstacle> serialise(analysis::Context &context, const analysis::Execution &region,
                                  std::vector<Edit> &edits);

/// The arrays that hold a result for each thread, and the operator that folds those.
using Partials = std::map<const Variable *, Operator>;

/// The same for what depends on the number of a thread, which only partial results may. In
/// Partials.cpp.
OrObstacle<Partials> mergePartials(analysis::Context &context, const analysis::Execution &region,
                                   std::vector<Edit> &edits);

/// The same for the code that every member of a team of `construct` runs. In Gathering.cpp.
std::optional<Obstacle> checkGathering(analysis::Context &context,
                                       const analysis::Execution &region,
                                       const analysis::Construct &construct,
                                       const Partials &partials);

/// The plain assignment that makes `write`, if that is all of its statement.
const Expr *storeIn(const analysis::Access &write);

/// Whether every access only stores the value that decides an `||` or an `&&`.
bool onlyDecides(Operator op, const analysis::Accesses &accesses);

/// Why one thread's part, which `updates` gather with `op`, might not hold all that `total` does.
std::optional<Obstacle> checkWidth(const analysis::Execution &region,
                                   const analysis::Accesses &updates, Operator op,
                                   const Type &total);

/// The edit that takes `span` out, with its line if nothing else is on that.
Edit removalOf(Span span);

Obstacle refusal(std::string message, Span where = {});

} // namespace pwadvise::restructure
