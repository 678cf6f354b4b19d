#pragma once

#include "restructure/Rewriting.h"
#include "tool/Options.h"

namespace pwadvise::tool {

/// Builds and runs the program, and gives `options` their counts.
llvm::Error measure(Options &options);

/// Gives those counts to the version's statements.
void applyCounts(restructure::Version &version, const Options &options);

} // namespace pwadvise::tool
