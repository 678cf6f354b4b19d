#pragma once

#include "check/Checks.h"
#include "check/Mending.h"
#include "check/Words.h"
#include "patterns/Parallelism.h"

namespace pwadvise::check {

/// What `--emit` would make of a loop if it had no directive.
class Advice {
public:
  Advice(analysis::Context &context, const Stmt &loop);

  /// What it takes for the iterations of `loop`, which is in the nest, to share the memory that
  /// `place` is in. Nothing if that needs a test at run time, or cannot be had.
  std::optional<patterns::Parallelism> on(const Expr &place, const Stmt *loop = nullptr) const;
  /// The same for all memory, for a loop with nothing else in its way.
  std::optional<patterns::Parallelism> onAll(const Stmt &loop) const;
  /// The text of a section that holds all that the loop touches where `place` is, if that is
  /// proved. It means the same at `earlier`, a statement before the loop.
  std::optional<std::string> sectionFor(const Expr &place, const std::string &name,
                                        const Stmt *earlier = nullptr) const;
  bool writesTo(const Expr &place) const;

  analysis::Context &context;
  analysis::Nest nest;

private:
  analysis::Accesses accessesBeside(const Expr &place, const analysis::Loop &loop) const;
};

/// The updates in the text of a construct and in the functions that the execution calls.
std::map<const Expr *, patterns::Update> updatesIn(const analysis::Execution &execution);

/// The loop, if it is all that a directive governs.
const Stmt *loneLoopOf(const Directive &directive);

/// Adds the `reduction` clauses that bring the results of `inner` out of it and of the teams and
/// kernel around it, and the clause that brings them back from a device.
void reduceOutwards(Mending &mending, const analysis::Construct &inner, const Variable &variable,
                    Operator op);

/// The first read of `variable` that follows `stmt` in the text, if one can see what `stmt` leaves.
const Expr *laterReadOf(const analysis::Context &context, const Variable &variable,
                        const Stmt &stmt);

} // namespace pwadvise::check
