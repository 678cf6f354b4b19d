#include "plan/Plan.h"

#include "plan/Directives.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::plan {
namespace {

using namespace analysis;
using patterns::Verdict;

/// Starting threads, let alone a kernel, takes longer than this many iterations of a plain body.
constexpr int64_t FewestIterations = 4096;

std::optional<Obstacle> checkSize(Context &context, const Nest &nest) {
  std::map<const Loop *, Integer> iterations = {{nullptr, Integer(1)}};
  for (const Loop &loop : nest.loops) {
    if (!loop.counter) return std::nullopt;
    Formula span = loop.counter->bound - loop.counter->first;
    std::optional<Integer> fixed =
        context.solver.fixedValue(today(span), today(knownAbout(context, nest, span)));
    if (!fixed) return std::nullopt;
    iterations[&loop] =
        iterations[loop.parent] * std::max(*fixed / loop.counter->step + 1, Integer(0));
    if (iterations[&loop] >= FewestIterations) return std::nullopt;
  }
  return Obstacle{"too-small", "it is too short to repay the start of a parallel region; "
                               "--cost-model=off rewrites it anyway"};
}

/// Parallel regions do not nest, so a function that a kernel calls keeps its loops sequential.
void dropCalledKernels(Plan &plan, const std::map<const Function *, const Expr *> &called) {
  std::erase_if(plan.kernels, [&](const Kernel &kernel) {
    auto call = called.find(kernel.loop().function);
    if (call == called.end()) return false;
    plan.declined[&kernel.loop()] = {"has-directive",
                                     "its function is called from a loop that is rewritten",
                                     {{call->second->span, "here"}}};
    return true;
  });
}

} // namespace

const Kernel *Plan::kernelAround(const Stmt &loop) const {
  auto found =
      llvm::find_if(kernels, [&](const Kernel &kernel) { return kernel.loop().contains(&loop); });
  return found == kernels.end() ? nullptr : &*found;
}

Plan planFor(Context &context, const std::vector<Verdict> &verdicts, const Options &options) {
  Directives directives(context.program);
  Plan plan;
  std::map<const Function *, const Expr *> called;
  for (const Verdict &verdict : verdicts) {
    if (verdict.obstacle || plan.kernelAround(*verdict.loop)) continue;
    context.solver.renewBudget();
    std::optional<Obstacle> obstacle = directives.conflictWith(*verdict.loop, options.target);
    if (!obstacle && options.weighsCost) obstacle = checkSize(context, verdict.nest);
    OrObstacle<Kernel> kernel =
        obstacle ? *obstacle : kernelFor(context, verdict, options.target, options.patterns);
    if (!kernel) {
      plan.declined.emplace(verdict.loop, kernel.obstacle());
      continue;
    }
    std::erase_if(kernel->routines,
                  [&](const Function *function) { return directives.isRoutine(*function); });
    for (const Expr *call : verdict.nest.calls) called.emplace(call->callee, call);
    plan.kernels.push_back(std::move(*kernel));
  }
  dropCalledKernels(plan, called);
  return plan;
}

} // namespace pwadvise::plan
