#pragma once

#include "validate/Outcome.h"
#include "validate/Request.h"

#include <optional>
#include <string>

namespace pwadvise::validate {

/// What is wrong with `choice`, if anything.
std::optional<std::string> checkCompilerChoice(const CompilerChoice &choice);

/// Builds the original and the rewritten programs in a scratch folder, runs and compares them.
/// Every kind of trouble comes back as an outcome. An interrupt ends the process, after cleaning
/// up.
Outcome validate(const Request &request, const Progress &progress);

/// Only builds, and leaves in `directory` a program `run` that does the rest on another machine.
/// `directory` must be absent, empty or an earlier bundle.
Outcome bundle(const Request &request, const std::string &directory, const Progress &progress);

/// Whether there are the tools, and a GPU unless it `isBundled`.
bool buildsCudaForGpu(const Request &request, bool isBundled);

} // namespace pwadvise::validate
