// perf-range: a section copies at least twice what its kernels use.

#include "check/Ranges.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::check {

using namespace analysis;

namespace {

/// Whether all that is used lies in one half of what is copied.
bool isWasteful(Sizes &sizes, const Stay &stay) {
  const size_t ranged = stay.opened->ranged;
  const Side &side = stay.box[ranged];
  std::optional<Formula> first, last;
  for (const Box &box : stay.used) {
    if (box.size() <= ranged || !box[ranged].first) return false;
    first = minimum(first.value_or(*box[ranged].first), *box[ranged].first);
    last = maximum(last.value_or(*box[ranged].last), *box[ranged].last);
    if (first->size() + last->size() > 200) return false;
  }
  constexpr int64_t Trifle = 1024;
  const Formula copied = *side.last - *side.first + 1;
  return first && sizes.assume(lessEqual(Trifle, copied)) && sizes.assume(less(*first, *last)) &&
         sizes.isCertain(lessEqual(2 * (*last - *first + 1), copied));
}

} // namespace

void checkNeedlessRanges(const Subject &subject, const Traffic &traffic) {
  // A directive may be reached with other sizes on another call.
  std::map<const Item *, const Stay *> wasteful;
  for (const Stay &stay : traffic.stays) {
    const Section *section = stay.opened;
    if (!section || !section->item || section->item->ranges.empty() ||
        section->ranged >= stay.box.size())
      continue;
    const Side &side = stay.box[section->ranged];
    const bool copies = section->transfer.copiesIn || section->transfer.copiesOut;
    Sizes sizes(subject.context, subject.execution.nest);
    subject.context.solver.renewBudget();
    const bool is = copies && stay.closed && !stay.isObscure && !stay.isExchanged && side.first &&
                    side.last && !section->construct->has(Leaf::EnterData) &&
                    isWasteful(sizes, stay);
    auto [known, isNew] = wasteful.try_emplace(section->item, &stay);
    if (!is) known->second = nullptr;
  }
  for (auto [item, stay] : wasteful) {
    if (!stay || llvm::any_of(traffic.excesses,
                              [&](const Excess &each) { return each.section->item == item; }))
      continue;
    const Section &section = *stay->opened;
    Diagnostic &defect = subject.report("perf-range", /*isCertain=*/false, item->span,
                                        "this section copies at least twice as much of " +
                                            nameOf(section) + " as the device uses");
    noteRange(defect, "it has", stay->box[section.ranged]);
    for (const Access &access : subject.execution.accessesOf(*section.construct)) {
      const Construct *kernel = subject.execution.ownerOf(access)->kernel();
      if (access.base != section.base || !kernel) continue;
      if (auto better = kernel == section.construct
                            ? betterSection(subject, section, *kernel, access)
                            : std::nullopt)
        Mending().replace(item->span, *better).offer(defect, "map " + quote(*better));
      break;
    }
  }
}

} // namespace pwadvise::check
