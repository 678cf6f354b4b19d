#pragma once

#include "plan/Cost.h"

#include "llvm/ADT/DenseMap.h"

namespace pwadvise::plan {

/// Where the sequential program spends its arithmetic: by the counts of a profile if there is one,
/// and otherwise by the bounds of its loops and by who calls whom.
class Workload {
public:
  Workload(analysis::Context &context, const std::vector<patterns::Verdict> &verdicts,
           const Machine &machine);

  /// The part of the whole, from 0 to 1, that is done in `stmt` and in what it calls.
  double shareOf(const Stmt &stmt);
  /// The part of the whole that is done there, and in loops that can run in parallel.
  double parallelShareOf(const Stmt &stmt);

private:
  struct Operations {
    double all = 0, parallel = 0;
  };

  void equalisePrograms();
  bool isFirstCopy(const Stmt &stmt);
  double runsOf(const Stmt &stmt);
  double callsOf(const Function &function);
  Operations operationsIn(const Stmt &stmt);
  /// How often the statement's own expression is evaluated.
  double evaluationsOf(const Stmt &stmt) { return runsOf(stmt.isLoop() ? *stmt.body : stmt); }

  analysis::Context &context;
  const Machine &machine;
  llvm::DenseMap<const Stmt *, double> turns, runs;
  llvm::DenseMap<const Stmt *, Operations> operations;
  std::set<const Stmt *> parallelLoops;
  llvm::DenseMap<const Function *, double> calls;
  std::map<std::pair<const SourceFile *, unsigned>, const Function *> firstCopies;
  double total = 0;
};

} // namespace pwadvise::plan
