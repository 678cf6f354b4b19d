// map-unpaired: data enters the device and never leaves, or leaves without having entered.

#include "check/Advice.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::check {

using namespace analysis;

void checkPairing(const Subject &subject, const Traffic &traffic) {
  for (const Unpaired &each : traffic.unpaired) {
    const Section &section = *each.section;
    const std::string name = nameOf(section);
    Diagnostic &defect = subject.report(
        "map-unpaired", each.isCertain, placeOf(section),
        each.kind == Unpaired::Kind::NeverCame ? name + " is not on the device when this is reached"
        : each.kind == Unpaired::Kind::Freed
            ? name + " is freed while it is still on the device"
            : name + " enters the device more often than it leaves");
    if (each.release)
      defect.notes.push_back(
          {each.release->place->span, "a later block at the same address would be taken for it"});
  }
}

} // namespace pwadvise::check
