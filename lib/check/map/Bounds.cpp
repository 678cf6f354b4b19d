// map-out-of-bounds: a construct or a loop touches an element that its array does not have.

#include "analysis/Allocation.h"
#include "check/Advice.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::check {

using namespace analysis;

namespace {

/// The tests on the way to `access` that do not depend on any iteration.
Formula conditionsOn(const Access &access) {
  std::vector<Formula> tests = conjunctsOf(access.domain);
  std::erase_if(tests, [](const Formula &test) { return test.mentions(isInner); });
  return allOf(tests);
}

} // namespace

void checkBounds(const Subject &subject) {
  const Execution &execution = subject.execution;
  Sizes sizes(subject.context, execution.nest);
  std::map<Base, std::optional<Allocation>> blocks;
  std::set<std::pair<const Expr *, const Loop *>> seen;
  for (const Access &access : execution.nest.accesses) {
    if (access.path.empty() || access.isEnd || access.domain.mentions(isVarying) ||
        !seen.emplace(access.place, access.loop).second)
      continue;
    Box object;
    for (const Step &step : access.path) {
      // A last member with one element or none is often longer than it says.
      const bool mayBeLonger = !object.empty() && object.back().field && step.extent &&
                               today(lessEqual(*step.extent, 1)).isTrue();
      object.push_back(step.extent && !mayBeLonger ? Side{nullptr, 0, *step.extent - 1}
                                                   : Side{step.field});
    }
    if (access.base.pointer && access.base.variable()) {
      auto [block, isNew] = blocks.try_emplace(access.base);
      if (isNew)
        block->second = allocationOf(subject.context, access.base, *execution.nest.root().stmt);
      if (block->second) object[0] = {nullptr, 0, block->second->length - 1};
    }
    if (llvm::none_of(object, [](const Side &side) { return side.first; })) continue;

    subject.context.solver.renewBudget();
    Formula isOutside = 0;
    for (auto [step, side] : llvm::zip(access.path, object))
      if (side.first) isOutside = isOutside || !between(*side.first, step.index, *side.last);
    constexpr size_t LargestDomain = 160;
    if (access.domain.size() > LargestDomain || !sizes.isPossible(access.domain && isOutside))
      continue;
    Sizes here = sizes;
    const Box box = sizes.boxOf(access.path, access.domain);
    here.assumeLong(access.loop, 2);
    if (!here.isPossible(access.domain) || !here.assume(conditionsOn(access))) continue;
    const std::optional<size_t> side = here.excessOf(box, object);
    if (!side) continue;
    // To run on into the next row is undefined too, but does what its author meant.
    const bool isInRows = *side > 0 && !access.path[*side - 1].field;
    Diagnostic &defect = subject.report("map-out-of-bounds", !isInRows, access.place->span,
                                        quote(spellingOf(*access.place)) + " goes outside " +
                                            (isInRows ? "its row of " : "") + nameOf(access));
    if (auto used = textOf(box[*side]), limits = textOf(object[*side]); used && limits)
      defect.notes.push_back(
          {{}, "the subscript runs from " + *used + ", and may run from " + *limits});
  }
}

} // namespace pwadvise::check
