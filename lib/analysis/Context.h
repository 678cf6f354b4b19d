#pragma once

#include "analysis/Solver.h"
#include "analysis/Symbol.h"
#include "analysis/Usage.h"

namespace pwadvise::analysis {

/// What every question about one program shares.
struct Context {
  explicit Context(const Program &program) : program(program), usage(program) {}

  const Expr &loadOf(const Variable &variable);

  /// The one expression for `*pointer`.
  const Expr &elementOf(const Expr &pointer);

  /// `expr` with the loads of some variables replaced.
  const Expr &substituted(const Expr &expr, const std::map<const Variable *, const Expr *> &values);

  const Program &program;
  Usage usage;
  Symbols symbols;
  Solver solver;
  std::map<const Expr *, const Expr *> elements;
  std::map<const Variable *, const Expr *> loads;
  std::deque<Expr> madeExpressions; ///< Those that the source does not have.
  std::map<std::pair<const Stmt *, std::vector<const Symbol *>>, Formula> factsFound;
};

} // namespace pwadvise::analysis
