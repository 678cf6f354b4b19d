#pragma once

#include "analysis/BlockIndex.h"
#include "analysis/FactSources.h"
#include "analysis/Profile.h"
#include "analysis/Solver.h"
#include "analysis/Symbol.h"
#include "analysis/Usage.h"
#include "model/Diagnostic.h"

#include <set>

namespace pwadvise::analysis {

/// What every question about one program shares.
struct Context {
  explicit Context(const Program &program) : program(program), usage(program) {}
  /// For a program much like that of `earlier`, about which the solver will be asked much the same.
  Context(const Program &program, const Context &earlier)
      : program(program), usage(program), solver(earlier.solver.precedents) {}

  const Expr &loadOf(const Variable &variable);

  /// The one expression for `*pointer`.
  const Expr &elementOf(const Expr &pointer);

  /// The one expression that loads a part of a container.
  const Expr &memberOf(const Expr &container, const Field &part);

  /// `expr` with the loads of some variables replaced.
  const Expr &substituted(const Expr &expr, const std::map<const Variable *, const Expr *> &values);

  const Program &program;
  Usage usage;
  FactSources factSources{usage};
  Symbols symbols;
  Solver solver;
  /// Loops under a guard that has found what they write to overlap nothing else that they touch.
  std::set<const Stmt *> separated;
  /// Loops that the user has had run in parallel before, and wants so whatever they cost.
  std::set<const Stmt *> wanted;
  /// Loops that are to stay as they are whatever their verdict, and why.
  std::map<const Stmt *, Obstacle> barred;
  Profile profile;
  /// Once Tangle.h has looked for them.
  std::optional<std::vector<std::pair<const Stmt *, Obstacle>>> tangles;
  std::map<const Expr *, const Expr *> elements;
  std::map<const Variable *, const Expr *> loads;
  std::map<std::pair<const Expr *, const Field *>, const Expr *> members;
  std::deque<Expr> madeExpressions; ///< Those that the source does not have.
  std::map<std::pair<const Stmt *, std::vector<const Symbol *>>, Formula> factsFound;
  std::map<std::pair<const Function *, std::vector<const Symbol *>>, Formula> factsPassed;
  mutable std::map<const Stmt *, BlockIndex> blocks;
  /// Whether a local variable is live after a statement, where a search has come by.
  mutable std::map<std::pair<const Variable *, const Stmt *>, bool> liveAfter;
};

} // namespace pwadvise::analysis
