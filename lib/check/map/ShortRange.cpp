// map-too-short: a section leaves out elements that are used.

#include "check/Ranges.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::check {

using namespace analysis;

namespace {

void reportMiss(const Subject &subject, const Miss &miss) {
  const Section &section = *miss.stay->opened;
  Diagnostic &defect =
      subject.report("map-too-short", miss.isCertain, section.item->span,
                     "this section leaves out elements of " + nameOf(section) +
                         (miss.isCertain ? " that the kernel uses" : " that the kernel may use"));
  addNotes(defect.notes, *miss.access);
  if (miss.side < std::min(miss.box.size(), miss.stay->box.size())) {
    noteRange(defect, "that is at", miss.box[miss.side]);
    noteRange(defect, "the section has", miss.stay->box[miss.side]);
  }
  if (auto better = betterSection(subject, section, *miss.kernel, *miss.access))
    Mending().replace(section.item->span, *better).offer(defect, "map " + quote(*better));
}

void reportPartialReturn(const Subject &subject, const StaleRead &stale) {
  const Stay &stay = *stale.staleness.stay;
  const Section &section = *stay.closed;
  Diagnostic &defect = subject.report(
      "map-too-short", stale.isCertain, placeOf(section),
      "this section brings back only a part of what the device has written to " + nameOf(section));
  addNotes(defect.notes, *stale.staleness.write);
  if (stale.read) addNotes(defect.notes, *stale.read, ", on the host");
  const Section *whole = stay.opened;
  if (whole && whole->item && section.item && whole->transfer.copiesIn && !stay.isWrittenOnHost &&
      meansTheSame(subject.context, *whole->item, *whole->construct->directive->statement,
                   *section.construct->directive->statement))
    Mending()
        .replace(section.item->span, std::string(whole->item->span.text()))
        .offer(defect, "bring back " + quote(whole->item->span.text()));
}

} // namespace

void checkShortRanges(const Subject &subject, const Traffic &traffic) {
  for (const Miss &miss : traffic.misses)
    if (miss.stay) reportMiss(subject, miss);
  for (const StaleRead &stale : traffic.staleReads)
    if (causeOf(stale) == Cause::PartialReturn) reportPartialReturn(subject, stale);
  for (const Excess &excess : traffic.excesses) {
    if (!excess.stay || !excess.stay->opened) continue;
    // One that is past the object as well has been reported as that.
    if (llvm::any_of(traffic.excesses, [&](const Excess &other) {
          return other.section == excess.section && !other.stay;
        }))
      continue;
    Diagnostic &defect =
        subject.report("map-too-short", /*isCertain=*/true, placeOf(*excess.stay->opened),
                       "this puts less of " + nameOf(*excess.stay->opened) +
                           " on the device than a later directive names");
    defect.notes.push_back(
        {placeOf(*excess.section), "what is there already cannot be extended by this"});
  }
}

} // namespace pwadvise::check
