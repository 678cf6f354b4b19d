#pragma once

#include "tool/Attempt.h"
#include "validate/Outcome.h"

namespace pwadvise::tool {

/// After a rewrite of several loops has failed its validation, validates it again with fewer of
/// them, and tells `outcome` which must be left out for the rest to pass.
llvm::Error findLoopsAtFault(validate::Outcome &outcome, const Attempt &made,
                             const Options &options);

} // namespace pwadvise::tool
