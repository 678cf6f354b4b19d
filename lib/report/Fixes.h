#pragma once

#include "report/Report.h"

namespace pwadvise::report {

/// The YAML from which clang-apply-replacements makes `edits`. Each is listed under the nearest
/// diagnostic.
std::string toFixesYaml(const Report &report, const std::vector<Edit> &edits,
                        const std::string &mainFile);

} // namespace pwadvise::report
