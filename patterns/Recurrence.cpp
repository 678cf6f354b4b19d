#include "analysis/Coverage.h"
#include "analysis/FormulaText.h"
#include "patterns/Recognisers.h"

#include <algorithm>

namespace pwadvise::patterns {
namespace {

using namespace analysis;

std::string delayOf(const Question &question, const Dependence &dependence) {
  std::optional<Formula> distance =
      distanceOf(question.context, question.nest, question.loop, dependence);
  if (!distance) return "in a later iteration";
  return distance->isTrue() ? "one iteration later" : textOf(*distance) + " iterations later";
}

/// The dependence that explains most: a certain one, then a value that flows on, then one that is
/// not merely a step of a reduction.
const Dependence &clearest(const Question &question, const Dependences &dependences) {
  auto rank = [&](const Dependence &each) {
    bool isFlow = each.earlier->isWrite && !each.later->isWrite;
    bool isSeen = isFlow && !question.context.solver.isImpossible(exposureOf(
                                question.context, question.loop, *each.later, question.accesses));
    return std::tuple(!each.isUnforeseeable(), isSeen, !question.updateOf(*each.later),
                      each.earlier->isWrite != each.later->isWrite);
  };
  const Dependence *best = &dependences.front();
  auto bestRank = rank(*best);
  for (const Dependence &each : dependences) {
    if (bestRank == std::tuple(true, true, true, true)) break;
    if (auto own = rank(each); own > bestRank) std::tie(best, bestRank) = std::pair(&each, own);
  }
  return *best;
}

} // namespace

Obstacle recurrenceAmong(const Question &question, const Dependences &dependences) {
  if (dependences.front().standsForMany)
    return {"too-complex",
            "it has too many accesses to " + quote(question.base().name()) + " that may meet"};
  const Dependence &dependence = clearest(question, dependences);
  const Access &earlier = *dependence.earlier, &later = *dependence.later;
  std::string name = quote(question.base().name());
  Note first = {earlier.place->span, quote(spellingOf(*earlier.place)) +
                                         (earlier.isWrite ? " is written here" : " is read here")};
  std::string again =
      std::string(later.isWrite ? "written" : "read") + " as " + quote(spellingOf(*later.place));

  if (question.base().isUnknown())
    return {"unknown-pointer", "it writes through a pointer whose target is not known", {first}};
  if (dependence.isUnforeseeable())
    return {"unknown-subscript",
            "different iterations may touch the same element of " + name,
            {first, {later.place->span, "and may be " + again + " in another iteration"}}};
  std::string message =
      !earlier.isWrite ? "an iteration overwrites a value of " + name + " that an earlier one reads"
      : later.isWrite  ? "several iterations write to the same place in " + name
                       : "an iteration needs a value of " + name + " that an earlier one writes";
  return {"recurrence",
          message,
          {first, {later.place->span, "and " + again + " " + delayOf(question, dependence)}},
          /*isProved=*/true};
}

} // namespace pwadvise::patterns
