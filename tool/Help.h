#pragma once

#include "tool/Flags.h"

namespace pwadvise::tool {

inline constexpr const char *Overview =
    "finds the loops of a C or C++ program that can run in parallel, and rewrites them for a GPU\n";

/// Whether they ask about pwadvise itself.
bool asksForHelp(const Flags &flags);

llvm::Error printHelp(Flags &flags);

/// This release's number.
const char *version();

} // namespace pwadvise::tool
