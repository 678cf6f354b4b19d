#include "patterns/Overlaps.h"

#include "analysis/Overlap.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::patterns {
namespace {

using namespace analysis;

constexpr size_t MostOverlapTests = 128;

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

class OverlapGuard {
public:
  OverlapGuard(Context &context, Verdict &verdict)
      : context(context), verdict(verdict), nest(verdict.nest) {}

  std::optional<Obstacle> separate(const Accesses &a, const Accesses &b) {
    if (!assumed) assumed = everyLoopRuns(context, nest);
    const Base &one = a.front()->base, &other = b.front()->base;
    if (std::optional<Obstacle> untestable =
            one.rows || other.rows ? separateRows(a, b) : separateRanges(a, b))
      return Obstacle{"may-overlap",
                      (&a == &b ? "two rows of " + quote(one.name())
                                : quote(spellingOf(*a.front()->place)) + " and " +
                                      quote(spellingOf(*b.front()->place))) +
                          " may be the same memory, and that cannot be tested before it starts",
                      untestable->notes};
    verdict.reasons.push_back(
        {b.front()->place->span,
         &a == &b
             ? "the rows of " + quote(one.name()) + " must not overlap"
             : quote(one.name()) + " and " + quote(other.name()) + " must not overlap" +
                   (one.variable() && other.variable() ? "; 'restrict' would say that they do not"
                                                       : "")});
    if (verdict.reasons.size() <= MostOverlapTests) return std::nullopt;
    return Obstacle{"may-overlap",
                    "too many of its pointers may overlap to test them all",
                    {verdict.reasons.back()}};
  }

private:
  std::optional<Obstacle> separateRanges(const Accesses &a, const Accesses &b) {
    for (const Accesses *accesses : {&a, &b}) {
      if (!footprints.contains(accesses))
        footprints.emplace(accesses, measure(context, nest, *accesses, *assumed, verdict.survey,
                                             /*mayOverreach=*/true));
      if (const auto &footprint = footprints.at(accesses); !footprint) return footprint.obstacle();
    }
    Footprint &first = *footprints.at(&a), &second = *footprints.at(&b);
    verdict.guard.add(
        {.condition =
             relevantPartOf(context.solver, *assumed, a, b) && first.condition && second.condition,
         .disjoint = {{first, second, areAlike(first, second) && workInPlace(a, b)}}});
    return std::nullopt;
  }

  std::optional<Obstacle> separateRows(const Accesses &a, const Accesses &b) {
    std::vector<std::string> names;
    for (const Accesses *accesses : {&a, &b}) {
      OrObstacle<Survey::RowList> list =
          listRows(context, nest, *accesses, *assumed, verdict.survey);
      if (!list) return list.obstacle();
      names.push_back(list->name);
      if (list->base.rows) continue;
      OrObstacle<Footprint> whole =
          measure(context, nest, *accesses, *assumed, verdict.survey, /*mayOverreach=*/true);
      verdict.guard.add({whole->condition});
    }
    verdict.guard.add({*assumed, {"pw_rows_apart(&" + names[0] + ", &" + names[1] + ")"}});
    return std::nullopt;
  }

  /// Whether no two iterations of any loop would meet if the two bases were one.
  bool workInPlace(const Accesses &a, const Accesses &b) {
    // The first pass of a scan does not see what its own iteration has written.
    if (!verdict.parallelism.scans.empty()) return false;
    Accesses both = a;
    llvm::append_range(both, b);
    Formula required = 1;
    for (const Requirement &requirement : verdict.parallelism.requirements)
      required = required && requirement.condition;
    auto isOrdinary = [&](const Access *access) {
      return !access->isUnforeseeable() && access->path[0].index.mentions(isInner) &&
             !(access->base.object && verdict.parallelism.find(*access->base.object));
    };
    return llvm::all_of(both, isOrdinary) && llvm::all_of(nest.loops, [&](const Loop &loop) {
             Accesses inside = both;
             std::erase_if(inside,
                           [&](const Access *access) { return !loop.contains(access->loop); });
             return llvm::all_of(dependencesAcross(context, nest, loop, inside),
                                 [&](const Dependence &each) {
                                   return context.solver.isImpossible(required && each.meetIf);
                                 });
           });
  }

  Context &context;
  Verdict &verdict;
  const Nest &nest;
  std::optional<Formula> assumed;
  std::map<const Accesses *, OrObstacle<Footprint>> footprints;
};

} // namespace

std::optional<Obstacle> guardOverlaps(Context &context, Verdict &verdict, const Options &options) {
  auto groups = sharedAccessesIn(verdict.nest, verdict.nest.root());
  OverlapGuard guard(context, verdict);
  for (auto [at, one] : llvm::enumerate(groups))
    for (const auto &other : llvm::drop_begin(groups, at)) {
      const Accesses &a = one.second, &b = other.second;
      if (!writes(a) && !writes(b)) continue;
      if (options.assumesNoAlias && !one.first.isUnknown() && !other.first.isUnknown()) continue;
      bool mayOverlap = &a == &b ? one.first.rows && !one.first.rows->areOwned
                                 : separationOf(context, verdict.nest, a, b) == Separation::Unknown;
      if (std::optional<Obstacle> obstacle = mayOverlap ? guard.separate(a, b) : std::nullopt)
        return obstacle;
    }
  return std::nullopt;
}

} // namespace pwadvise::patterns
