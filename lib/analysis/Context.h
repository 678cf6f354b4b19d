#pragma once

#include "analysis/Solver.h"
#include "analysis/Symbol.h"
#include "analysis/Usage.h"

namespace pwadvise::analysis {

/// What every question about one program shares.
struct Context {
  explicit Context(const Program &program) : program(program), usage(program) {}

  const Program &program;
  Usage usage;
  Symbols symbols;
  Solver solver;
  std::map<std::pair<const Stmt *, std::vector<const Symbol *>>, Formula> factsFound;
};

} // namespace pwadvise::analysis
