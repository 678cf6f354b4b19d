#include "plan/Workload.h"

namespace pwadvise::plan {

Workload::Workload(analysis::Context &context, const std::vector<patterns::Verdict> &verdicts,
                   const Machine &machine)
    : context(context), machine(machine) {
  // With sizes of 1000, depth alone would decide, and a nest of five would drown all the rest.
  static constexpr double Size = 100;
  for (const patterns::Verdict &verdict : verdicts) {
    const analysis::Nest &nest = verdict.nest;
    if (!verdict.obstacle) parallelLoops.insert(verdict.loop);
    if (nest.loops.empty() || !context.profile.runs.empty()) continue;
    context.solver.renewBudget();
    const double guess = directlyNestedLoops(*verdict.loop).empty() ? InnerTurns : machine.steps;
    turns[verdict.loop] = std::max(
        1.0, turnsOf(context, nest, nest.root(), guess).at([](const auto &) { return Size; }));
  }
  if (context.profile.runs.empty()) equalisePrograms();
  for (const Stmt &stmt : context.program.statements) {
    if (!stmt.function || stmt.function->isUnusedTemplate) continue;
    double own = stmt.isLoop();
    if (stmt.expr) forEachExpr(*stmt.expr, [&](const Expr &node) { own += operationsOf(node); });
    // A profile has one count for all the copies of a text.
    if (own > 0 && (context.profile.runs.empty() || isFirstCopy(stmt)))
      total += own * evaluationsOf(stmt);
  }
}

/// Or the program whose guesses happen to be the largest would drown all the others of its project.
void Workload::equalisePrograms() {
  std::map<const Function *, double> work;
  double most = 0;
  for (const Function &function : context.program.functions)
    if (function.isMain && function.body)
      most = std::max(most, work[&function] = operationsIn(*function.body).all);
  runs.clear(), operations.clear(), calls.clear();
  for (auto [main, own] : work) calls[main] = own > 0 ? most / own : 1;
}

bool Workload::isFirstCopy(const Stmt &stmt) {
  const Function &function = *stmt.function;
  return firstCopies.try_emplace({function.span.file, function.span.begin}, &function)
             .first->second == &function;
}

double Workload::callsOf(const Function &function) {
  if (!calls.try_emplace(&function, 0).second) return calls[&function];
  double count = 0;
  for (const analysis::Use &call : context.usage.callsOf(function))
    if (call.statement) count += evaluationsOf(*call.statement);
  return calls[&function] = std::max(count, 1.0);
}

double Workload::runsOf(const Stmt &stmt) {
  const auto &measured = context.profile.runs;
  if (auto count = measured.find(&stmt); count != measured.end()) return count->second;
  if (auto known = runs.find(&stmt); known != runs.end()) return known->second;
  const Stmt *parent = stmt.parent;
  if (!parent || parent->function != stmt.function)
    return measured.empty() && stmt.function ? callsOf(*stmt.function) : 0;
  double count = runsOf(*parent);
  if (parent->isLoop() && parent->body == &stmt)
    count *= turns.contains(parent) ? turns[parent] : machine.steps;
  if (parent->is(Stmt::Kind::If) && parent->init != &stmt) count /= 2;
  // It is zero while the callers of a recursive function are being counted.
  return count > 0 ? runs[&stmt] = count : 0;
}

Workload::Operations Workload::operationsIn(const Stmt &stmt) {
  if (!operations.try_emplace(&stmt).second) return operations[&stmt];
  const double times = evaluationsOf(stmt);
  Operations sum{stmt.isLoop() ? times : 0};
  auto add = [&](const Stmt &part, double factor) {
    const Operations own = operationsIn(part);
    sum = {sum.all + factor * own.all, sum.parallel + factor * own.parallel};
  };
  if (stmt.expr)
    forEachExpr(*stmt.expr, [&](const Expr &node) {
      sum.all += times * operationsOf(node);
      if (const Stmt *body = node.callee ? node.callee->body : nullptr; body && runsOf(*body) > 0)
        add(*body, times / runsOf(*body));
    });
  for (const Stmt *part : substatementsOf(stmt)) add(*part, 1);
  if (parallelLoops.contains(&stmt)) sum.parallel = sum.all;
  return operations[&stmt] = sum;
}

double Workload::shareOf(const Stmt &stmt) {
  return total > 0 ? std::min(1.0, operationsIn(stmt).all / total) : 0;
}

double Workload::parallelShareOf(const Stmt &stmt) {
  return total > 0 ? std::min(1.0, operationsIn(stmt).parallel / total) : 0;
}

} // namespace pwadvise::plan
