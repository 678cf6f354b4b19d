#include "patterns/Verdict.h"

#include "analysis/Facts.h"
#include "analysis/Liveness.h"
#include "analysis/Tangle.h"
#include "model/Limits.h"
#include "patterns/Overlaps.h"
#include "patterns/Scan.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::patterns {
namespace {

using namespace analysis;

std::optional<Obstacle> testedErrno(const Context &context, const Nest &nest) {
  auto call = llvm::find_if(nest.calls, [](const Expr *each) {
    return each->callee->library && each->callee->library->maySetErrno;
  });
  if (call == nest.calls.end() ||
      !isLiveAfter(context, *context.program.errnoVariable, *nest.root().stmt))
    return std::nullopt;
  return Obstacle{"side-effect",
                  "'errno' is read after it, and each thread would set its own",
                  {{(*call)->span, quote((*call)->callee->name) + " may set it"}},
                  /*isProved=*/true};
}

/// In `a[i] > a[where]`, the second reads what the first has read already, or what it began with.
void pinKeys(Context &context, Verdict &verdict) {
  for (const Selection &selection : verdict.parallelism.selections) {
    if (!selection.indexTest) continue;
    for (Access &access : verdict.nest.accesses) {
      if (!anyExpr(*selection.indexTest, [&](const Expr &part) { return &part == access.place; }))
        continue;
      for (Step &step : access.path)
        if (const Symbol *key = verdict.nest.carried[selection.key])
          step.index = step.index.substitute(*key, context.symbols.entry(*selection.key));
    }
  }
}

std::optional<Obstacle> guardScatters(Context &context, Verdict &verdict) {
  for (const Scatter &scatter : verdict.parallelism.scatters) {
    if (scatter.assumption) continue;
    std::optional<std::string> test =
        testDistinctness(context, verdict.nest, scatter.accesses, verdict.survey);
    if (!test) return scatter.otherwise;
    verdict.guard.findings.push_back(*test);
    const Access &sample = *scatter.accesses.front();
    verdict.reasons.push_back(
        {sample.place->span, "no two iterations may touch one element of " +
                                 quote(sample.base.name()) + "; '/* pwadvise: assume distinct(" +
                                 sample.base.name() + ") */' would say that they do not"});
  }
  return std::nullopt;
}

/// Whether the iterations after the one that reaches `failure` could crash on the data that it
/// stops at, were they to run.
bool mayCrashAfter(const Nest &nest, const Failure &failure) {
  bool mayCrash =
      failure.guardsIndices &&
      (llvm::any_of(nest.accesses, [](const Access &access) { return access.isUnforeseeable(); }) ||
       llvm::any_of(nest.loops, [](const Loop &loop) {
         return !loop.counter || loop.range.mentions(isVarying);
       }));
  auto check = [&](const Expr &expr) { mayCrash |= mayTrap(expr); };
  forEachExpr(*nest.root().stmt, check);
  for (const Function *callee : nest.callees) forEachExpr(*callee->body, check);
  return mayCrash;
}

/// Finds the statements that the iteration which failed must run again, to report as it would have.
std::optional<Obstacle> prepareReplay(Context &context, Verdict &verdict) {
  const Nest &nest = verdict.nest;
  verdict.replay.scratch = verdict.survey.slice.scratch;

  for (const Failure &failure : nest.failures) {
    if (failure.isExcluded || verdict.survey.slice.failures.contains(failure.branch)) continue;
    Slice replay = verdict.replay;
    if (verdict.isPlain() && nest.root().counter->variable && !mayCrashAfter(nest, failure) &&
        Slicer(context, nest, replay, Slicer::Time::AfterFailure).keep(failure))
      verdict.replay = replay;
    else if (!lookFor(context, nest, failure, verdict.survey))
      return Obstacle{
          "early-exit",
          "it can end the program, and what leads to that cannot be computed on its own",
          {{failure.branch->span, "here"}},
          /*isProved=*/true,
          "make the check in a loop of its own"};
  }
  return std::nullopt;
}

/// Sorts the conditions into those for the compiler and those for run time, and drops repeats.
std::optional<Obstacle> settleConditions(Context &context, Verdict &verdict) {
  std::vector<Requirement> requirements = verdict.nest.requirements;
  llvm::append_range(requirements, verdict.parallelism.requirements);
  Formula tested = 1;
  for (const auto &[condition, reason] : requirements) {
    Formula before = verdict.asserted && tested;
    for (const Formula &part : conjunctsOf(condition)) {
      if (context.solver.implies(before && factsAt(context, *verdict.loop, part), part)) continue;
      Formula &list = isCompileTime(part) ? verdict.asserted : tested;
      list = list && part;
    }
    if (before != (verdict.asserted && tested)) verdict.reasons.push_back(reason);
  }
  if (auto merged = context.solver.simplify(tested, 1); merged && merged->size() < tested.size())
    tested = *merged;
  Formula &condition = verdict.guard.condition;
  for (const Formula &part : conjunctsOf(std::exchange(condition, tested)))
    if (!context.solver.implies(condition && factsAt(context, *verdict.loop, part), part))
      condition = condition && part;
  condition = preconditionOf(context, verdict.nest, verdict.guard.formulas()) && condition;
  if (context.solver.isImpossible(today(condition && verdict.asserted)))
    return Obstacle{"too-complex", "the conditions under which it is parallel cannot all hold",
                    verdict.reasons};
  return std::nullopt;
}

/// Looks for another order of the iterations, in which `obstacle` is none.
OrObstacle<Parallelism> reorder(Context &context, Verdict &verdict, const Obstacle &obstacle,
                                const Options &options) {
  verdict.split = splitOf(context, verdict.nest, options);
  if (!verdict.split) verdict.wavefront = wavefrontOf(context, verdict.nest, options);
  if (!verdict.band()) return obstacle;
  verdict.asWritten = obstacle;
  return verdict.band()->parallelism;
}

/// With so many unknowns, each of isl's operations takes many times as long as its budget allows
/// for.
bool isVeryDeep(const Nest &nest) {
  constexpr unsigned MostCounters = 10;
  unsigned depth = 0;
  for (const Loop &loop : nest.loops) depth = std::max(depth, loop.depth);
  for (const Stmt *outer = nest.root().stmt; (outer = enclosingLoop(*outer));) ++depth;
  return depth > MostCounters;
}

std::optional<Obstacle> checkSubscripts(const Nest &nest) {
  auto isCounter = [](const Symbol *symbol) { return symbol->kind == Symbol::Kind::Index; };
  // The counters of the loops around it show as strides.
  auto hasManyStrides = [](const Formula::Term &term) {
    return term.factors.size() > limits::Counters;
  };
  for (const Access &access : nest.accesses)
    for (const Step &step : access.path)
      if (llvm::any_of(step.index.terms(), hasManyStrides) ||
          (nest.loops.size() > limits::Counters &&
           llvm::count_if(step.index.symbols(), isCounter) > limits::Counters))
        return Obstacle{"too-complex",
                        "a subscript is past the limit of " + std::to_string(limits::Counters) +
                            " counters",
                        {{access.place->span, "here"}}};
  return std::nullopt;
}

std::optional<Obstacle> examine(Context &context, Verdict &verdict, const Options &options) {
  const Stmt &loop = *verdict.loop;
  if (loop.function->isUnusedTemplate)
    return Obstacle{"not-modelled", "it is in a template that is never instantiated"};
  if (std::optional<Obstacle> tangle = tangleIn(context, loop)) return tangle;
  const Nest &nest = verdict.nest = describe(context, loop);
  if (isVeryDeep(nest)) context.solver.economise();
  if (auto proved = llvm::find_if(nest.obstacles, std::mem_fn(&Obstacle::isProved));
      proved != nest.obstacles.end())
    return *proved;
  if (!nest.obstacles.empty()) return nest.obstacles.front();
  // As an obstacle of the nest, it keeps restructuring away too.
  if (std::optional<Obstacle> obstacle = checkSubscripts(nest))
    return verdict.nest.obstacles.emplace_back(*obstacle);

  OrObstacle<Parallelism> parallelism = parallelismOf(context, nest, nest.root(), options);
  if (!parallelism && context.solver.hasRunOut())
    return Obstacle{"too-complex",
                    "its dependences could not be worked out within the analysis's budget",
                    parallelism.obstacle().notes};
  if (parallelism) {
    verdict.parallelism = *parallelism;
    if (auto obstacle = sliceTotals(context, verdict)) parallelism = *obstacle;
  }
  if (!parallelism) parallelism = reorder(context, verdict, parallelism.obstacle(), options);
  if (!parallelism) return parallelism.obstacle();
  verdict.parallelism = *parallelism;
  for (const Scoped &scoped : parallelism->scoped)
    if (scoped.sharing < Scoped::Sharing::Reduction &&
        scoped.sharing != Scoped::Sharing::FirstPrivate &&
        !context.usage.isRetained(*scoped.variable) &&
        (parallelism->requirements.empty() || scoped.variable == nest.root().counter->variable))
      verdict.survey.slice.scratch.insert(scoped.variable);
  pinKeys(context, verdict);
  if (auto obstacle = guardScatters(context, verdict)) return obstacle;
  return completeGuard(context, verdict, options);
}

} // namespace

std::optional<Obstacle> completeGuard(Context &context, Verdict &verdict, const Options &options) {
  if (auto obstacle = testedErrno(context, verdict.nest)) return obstacle;
  if (auto obstacle = guardOverlaps(context, verdict, options)) return obstacle;
  if (auto obstacle = prepareReplay(context, verdict)) return obstacle;
  return settleConditions(context, verdict);
}

Verdict judge(Context &context, const Stmt &loop, const Options &options) {
  context.solver.renewBudget();
  Verdict verdict{.loop = &loop};
  verdict.obstacle = examine(context, verdict, options);
  if (verdict.obstacle && verdict.asWritten) {
    verdict.obstacle = std::exchange(verdict.asWritten, {});
    verdict.wavefront.reset();
    verdict.split.reset();
  }
  return verdict;
}

} // namespace pwadvise::patterns
