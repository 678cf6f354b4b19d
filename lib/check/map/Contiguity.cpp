// map-non-contiguous: a section is not one run of memory.

#include "check/Advice.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::check {

using namespace analysis;

void checkContiguity(const Subject &subject, const Traffic &) {
  Sizes sizes(subject.context, subject.execution.nest);
  for (const Construct &construct : subject.execution.constructs)
    for (const Section &section : construct.sections) {
      const Directive &directive = *construct.directive;
      // An update may have gaps, from OpenMP 5.0 on.
      if (!section.item || !section.clause->transfer || directive.has(Leaf::Update) ||
          section.beyond)
        continue;
      const Item &item = *section.item;
      if (llvm::any_of(item.ranges, [](const Item::Range &range) { return range.hasStride; })) {
        subject.report("map-non-contiguous", /*isCertain=*/true, item.span,
                       "this section of " + nameOf(section) +
                           " has a stride, which only an update allows");
        continue;
      }
      bool hasSeveralRows = false;
      for (const Side &side : llvm::drop_begin(section.box, item.ranges.empty() ? section.box.size()
                                                                                : section.ranged)) {
        if (!side.first || !side.last) break;
        if (hasSeveralRows && side.extent &&
            sizes.excessOf({{nullptr, 0, *side.extent - 1}}, {side})) {
          Diagnostic &defect =
              subject.report("map-non-contiguous", /*isCertain=*/true, item.span,
                             "this section takes only a part of each row of " + nameOf(section) +
                                 ", so it is not one run of memory");
          // More of what is copied back must first be copied in.
          Transfer transfer = section.transfer;
          transfer.copiesIn |= transfer.copiesOut;
          const size_t end = item.ranges.front().span.end - item.span.begin;
          const std::string rows(item.span.text().substr(0, end));
          Mending mending;
          if (!item.span.exact || !item.ranges.front().span.exact ||
              item.ranges.front().isSubscript ||
              !(directive.offloads() || directive.has(Leaf::Data)))
            mending.fail();
          if (transfer.copiesIn == section.transfer.copiesIn)
            mending.replace(item.span, rows);
          else
            mending.move(directive, *section.clause, item, clauseFor(directive, transfer, rows));
          mending.offer(defect, "take whole rows: " + quote(rows));
          break;
        }
        hasSeveralRows |= sizes.isPossible(less(*side.first, *side.last));
      }
    }
}

} // namespace pwadvise::check
