#include "patterns/Verdict.h"

#include "analysis/Facts.h"
#include "analysis/Liveness.h"
#include "analysis/Overlap.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::patterns {
namespace {

using namespace analysis;

constexpr size_t MostOverlapTests = 64;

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

/// The parts of `assumed` on which the ranges of two bases rest: where one of those is false, the
/// nest may still touch both.
Formula relevantPartOf(Solver &solver, const Formula &assumed, const Accesses &a,
                       const Accesses &b) {
  Formula relevant = 1;
  for (const Formula &part : conjunctsOf(assumed)) {
    auto stillHappens = [&](const Access *access) {
      return !solver.isImpossible(access->domain && !part);
    };
    if (llvm::any_of(a, stillHappens) && llvm::any_of(b, stillHappens)) relevant = relevant && part;
  }
  return relevant;
}

/// Adds a test for each two bases that may be the same memory, if either is written.
std::optional<Obstacle> guardOverlaps(Context &context, Verdict &verdict, const Options &options) {
  const Nest &nest = verdict.nest;
  auto groups = sharedAccessesIn(nest, nest.root());
  std::optional<Formula> assumed;
  std::map<const Accesses *, OrObstacle<Footprint>> footprints;
  for (auto [at, one] : llvm::enumerate(groups))
    for (const auto &other : llvm::drop_begin(groups, at + 1)) {
      const Accesses &a = one.second, &b = other.second;
      if (!writes(a) && !writes(b)) continue;
      if (options.assumesNoAlias && !one.first.isUnknown() && !other.first.isUnknown()) continue;
      if (separationOf(context, nest, a, b) != Separation::Unknown) continue;

      std::string names = quote(one.first.name()) + " and " + quote(other.first.name());
      if (!assumed) assumed = everyLoopRuns(context, nest);
      for (const Accesses *accesses : {&a, &b}) {
        if (!footprints.contains(accesses))
          footprints.emplace(accesses, measure(context, nest, *accesses, *assumed, verdict.survey,
                                               /*mayOverreach=*/true));
        if (const auto &footprint = footprints.at(accesses); !footprint)
          return Obstacle{"may-overlap",
                          quote(spellingOf(*a.front()->place)) + " and " +
                              quote(spellingOf(*b.front()->place)) +
                              " may be the same memory, and that cannot be tested before it starts",
                          footprint.obstacle().notes};
      }
      Footprint &first = *footprints.at(&a), &second = *footprints.at(&b);
      verdict.guard.add(
          {relevantPartOf(context.solver, *assumed, a, b) && first.condition && second.condition,
           {{first, second}}});
      verdict.reasons.push_back(
          {b.front()->place->span,
           names + " must not overlap; 'restrict' would say that they do not"});
      if (verdict.guard.disjoint.size() > MostOverlapTests)
        return Obstacle{"may-overlap",
                        "too many of its pointers may overlap to test them all",
                        {verdict.reasons.back()}};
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

std::optional<Obstacle> examine(Context &context, Verdict &verdict, const Options &options) {
  const Stmt &loop = *verdict.loop;
  if (loop.function->isUnusedTemplate)
    return Obstacle{"not-modelled", "it is in a template that is never instantiated"};
  const Nest &nest = verdict.nest = describe(context, loop);
  if (auto proved = llvm::find_if(nest.obstacles, std::mem_fn(&Obstacle::isProved));
      proved != nest.obstacles.end())
    return *proved;
  if (!nest.obstacles.empty()) return nest.obstacles.front();

  OrObstacle<Parallelism> parallelism = parallelismOf(context, nest, nest.root(), options);
  if (!parallelism && context.solver.hasRunOut())
    return Obstacle{"too-complex",
                    "its dependences could not be worked out within the analysis's budget",
                    parallelism.obstacle().notes};
  if (!parallelism) return parallelism.obstacle();
  verdict.parallelism = *parallelism;
  for (const Scoped &scoped : parallelism->scoped)
    if (scoped.sharing != Scoped::Sharing::Reduction && !context.usage.escapes(*scoped.variable) &&
        (parallelism->requirements.empty() || scoped.variable == nest.root().counter->variable))
      verdict.survey.scratch.insert(scoped.variable);
  if (auto obstacle = testedErrno(context, nest)) return obstacle;
  if (auto obstacle = guardOverlaps(context, verdict, options)) return obstacle;
  return settleConditions(context, verdict);
}

} // namespace

Verdict judge(Context &context, const Stmt &loop, const Options &options) {
  context.solver.renewBudget();
  Verdict verdict{.loop = &loop};
  verdict.obstacle = examine(context, verdict, options);
  return verdict;
}

} // namespace pwadvise::patterns
