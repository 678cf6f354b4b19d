// map-too-short: a section leaves out elements that are used.

#include "check/Ranges.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::check {

using namespace analysis;

namespace {

/// For data that came before the kernel: a section that holds both the old one and what is missed.
std::optional<std::string> widerSection(const Subject &subject, const Miss &miss) {
  const Section &section = *miss.stay->opened;
  const Stmt *earlier = section.construct->directive->statement;
  const Stmt *loop = loneLoopOf(*miss.kernel->directive);
  if (!loop || !miss.isCertain || miss.box.size() != 1 || miss.stay->box.size() != 1 ||
      section.item->ranges.size() != 1 || miss.stay->isExchanged || miss.stay->isWrittenOnHost ||
      !section.item->variable || section.item->variable != leadingVariableOf(*miss.access->place) ||
      !meansTheSame(subject.context, *section.item, *earlier, *loop))
    return std::nullopt;
  // What only a conditional kernel uses need not exist.
  for (const Stmt *outer = loop; !outer->contains(earlier); outer = outer->parent)
    if (!outer->is(Stmt::Kind::Block) && !outer->is(Stmt::Kind::Loop)) return std::nullopt;
  Sizes sizes(subject.context, subject.execution.nest);
  sizes.assumeLong(miss.access->loop, 2);
  const Side &held = miss.stay->box.front(), &used = miss.box.front();
  if (!held.first || !held.last || !used.first ||
      !sizes.isCertain(lessEqual(*used.first, *held.first) && lessEqual(*held.last, *used.last)))
    return std::nullopt;
  return Advice(subject.context, *loop)
      .sectionFor(*miss.access->place, section.item->name, earlier);
}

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
  std::optional<std::string> better = betterSection(subject, section, *miss.kernel, *miss.access);
  if (!better) better = widerSection(subject, miss);
  if (better) Mending().replace(section.item->span, *better).offer(defect, "map " + quote(*better));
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
