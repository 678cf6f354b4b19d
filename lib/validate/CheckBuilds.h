#pragma once

#include "validate/Build.h"

namespace pwadvise::validate {

/// Builds into `bundle` the programs of the checks that apply where `tools` run, and their list. A
/// check that does not build is listed with the reason. Returns the libraries that they need.
std::vector<Path> buildChecks(const Workshop &workshop, const Request &request,
                              const Toolchain &tools, const Path &bundle);

} // namespace pwadvise::validate
