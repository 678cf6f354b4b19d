#pragma once

#include "validate/Outcome.h"
#include "validate/Request.h"

#include <optional>
#include <string>

namespace pwadvise::validate {

/// What is wrong with the options in `request`, if anything: a usage error, status 2. It does not
/// look at the sources, so it can be asked before they are analysed.
std::optional<std::string> checkOptions(const Request &request);

/// Builds the original and the rewritten program in a scratch folder, runs them and compares them.
/// Every kind of trouble comes back as an outcome. An interrupt ends the process, after cleaning
/// up.
Outcome validate(const Request &request);

/// Only builds, and leaves in `directory` a program `run` that does the rest on another machine.
/// `directory` must be absent, empty or an earlier bundle.
Outcome bundle(const Request &request, const std::string &directory);

} // namespace pwadvise::validate
