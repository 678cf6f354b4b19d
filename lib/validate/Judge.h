#pragma once

#include "validate/Manifest.h"
#include "validate/Process.h"
#include "validate/runtime/Counters.h"

namespace pwadvise::validate {

/// All that was seen while a bundle ran. The runs of the original are those of `Printed`.
struct Observations {
  Finished original;
  Finished simulated;
  Finished shifted;
  Finished rewritten;
  PwadviseCounters counters = {};
  PwadviseCounters baseline = {}; ///< What the original's own directives account for.
  std::string deviceName;         ///< Of the place that the entrant names.
};

/// The verdict. A difference fails, wherever the loops ran; a pass needs proof that a rewritten
/// loop ran in the entrant's place, and output that agreed.
Outcome judge(const Observations &seen, const Entrant &entrant, const Settings &settings);

} // namespace pwadvise::validate
