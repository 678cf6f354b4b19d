#pragma once

#include "analysis/Solver.h"
#include "analysis/Symbol.h"
#include "analysis/Usage.h"

namespace pwadvise::analysis {

/// What every question about one program shares.
struct Context {
  explicit Context(const Program &program) : program(program), usage(program) {}

  const Expr &loadOf(const Variable &variable) {
    const Expr &name = madeExpressions.emplace_back(
        Expr{.kind = Expr::Kind::Variable, .type = variable.type, .variable = &variable});
    return madeExpressions.emplace_back(
        Expr{.kind = Expr::Kind::Load, .type = variable.type, .operands = {&name}});
  }

  const Program &program;
  Usage usage;
  Symbols symbols;
  Solver solver;
  std::deque<Expr> madeExpressions; ///< Those that the source does not have.
  std::map<std::pair<const Stmt *, std::vector<const Symbol *>>, Formula> factsFound;
};

} // namespace pwadvise::analysis
