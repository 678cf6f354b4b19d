#pragma once

#include "tool/Attempt.h"
#include "validate/Outcome.h"

namespace pwadvise::tool {

/// In the format, and on the stream, that the options ask for.
llvm::Error printReport(const Attempt &made, const std::optional<validate::Outcome> &outcome,
                        const Options &options);

/// The file of `--export-fixes`, if there is to be one.
Files exportsOf(const Attempt &made, const Options &options);

} // namespace pwadvise::tool
