#pragma once

#include "report/Report.h"

#include <nlohmann/json.hpp>

namespace pwadvise::report {

/// A log in SARIF 2.1.0. Files below the folder `root` are named from there.
nlohmann::ordered_json toSarif(const Report &report, const std::string &root,
                               const std::string &version);

} // namespace pwadvise::report
