#pragma once

#include "validate/Toolchain.h"

namespace pwadvise::validate {

/// Builds the programs of a bundle in `folder`. Throws `Stop`, with the compiler's messages: the
/// validation has failed if the rewritten program does not build, and was not run if the original
/// does not.
void buildPrograms(const Request &request, const Toolchain &tools, const Path &folder);

} // namespace pwadvise::validate
