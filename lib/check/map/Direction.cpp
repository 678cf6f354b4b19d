// map-direction: a clause does not copy data the way that it is needed.

#include "check/Ranges.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::check {

using namespace analysis;

void checkDirections(const Subject &subject, const Traffic &traffic) {
  for (const StaleRead &stale : traffic.staleReads) {
    const Cause cause = causeOf(stale);
    if (cause != Cause::NotCopiedIn && cause != Cause::NotCopiedBack && cause != Cause::Overwritten)
      continue;
    const Staleness &staleness = stale.staleness;
    const Stay &stay = *staleness.stay;
    const Section &section = cause == Cause::NotCopiedBack ? *stay.closed : *stay.opened;
    const Directive &directive = *section.construct->directive;
    const std::string name = nameOf(section);
    const bool isScalar = section.base.isScalarVariable() && cause == Cause::NotCopiedBack;

    Diagnostic &defect = subject.report(
        isScalar ? "map-scalar-result" : "map-direction", stale.isCertain, placeOf(section),
        cause == Cause::NotCopiedIn ? name + " is read on the device, but is not copied there"
        : cause == Cause::NotCopiedBack
            ? name + " is written on the device, but is not copied back"
            : name + " is copied back with elements that the device never "
                     "set, over those of the host");
    if (staleness.write) addNotes(defect.notes, *staleness.write);
    if (stale.read) addNotes(defect.notes, *stale.read, stale.kernel ? "" : ", on the host");
    if (!stale.read) defect.notes.push_back({{}, "the function's callers get the old values"});
    if (staleness.skipped && !staleness.wasCopiedBack)
      defect.notes.push_back(
          {placeOf(*staleness.skipped), "this copies nothing, as the data is held on the device"});

    // A copy back must bring nothing that the device lacks.
    Transfer transfer = section.transfer;
    transfer.copiesOut |= cause == Cause::NotCopiedBack;
    transfer.copiesIn = true;
    const bool wasCopiedIn =
        stay.opened && (stay.opened == &section || stay.opened->transfer.copiesIn);
    if (!section.item || section.transfer.isFinal ||
        (cause == Cause::NotCopiedBack &&
         (stay.isWrittenOnHost ||
          (!wasCopiedIn && traffic.newerOnHost.contains({&directive, stay.base})))))
      continue;
    offerTransfer(defect, section, transfer);
  }
}

} // namespace pwadvise::check
