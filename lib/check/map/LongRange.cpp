// map-past-object: a section has elements that its array does not.

#include "check/Ranges.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::check {

using namespace analysis;

void checkLongRanges(const Subject &subject, const Traffic &traffic) {
  for (const Excess &excess : traffic.excesses) {
    if (excess.stay) continue;
    const Section &section = *excess.section;
    Diagnostic &defect = subject.report("map-past-object", /*isCertain=*/true, section.item->span,
                                        "this section reaches outside " + nameOf(section));
    noteRange(defect, "it has", excess.asked);
    noteRange(defect, "the array has", excess.limit);
    for (const Access &access : subject.execution.accessesOf(*section.construct)) {
      const Construct *kernel = subject.execution.ownerOf(access)->kernel();
      if (access.base != section.base || !kernel) continue;
      const bool goesOutside = llvm::any_of(subject.found, [&](const Diagnostic &known) {
        return known.id == "map-out-of-bounds" &&
               kernel->directive->statement->span.contains(known.span);
      });
      if (auto better =
              goesOutside ? std::nullopt : betterSection(subject, section, *kernel, access))
        Mending().replace(section.item->span, *better).offer(defect, "map " + quote(*better));
      break;
    }
  }
}

} // namespace pwadvise::check
