#pragma once

#include "restructure/Rewriting.h"
#include "tool/Options.h"

// Reasons outside the code itself for which a loop is to stay as it is. The loops must be judged.

namespace pwadvise::tool {

/// Those whose remark has a `NOLINT`. A parallel one keeps the loops around and inside it too.
void barSuppressed(restructure::Version &version);

/// Those in headers whose new text some file would not get, or would get without having been
/// analysed.
void barSharedHeaders(restructure::Version &version, const Options &options);

/// All that are in included files.
void barHeaders(restructure::Version &version, const Obstacle &obstacle);

} // namespace pwadvise::tool
