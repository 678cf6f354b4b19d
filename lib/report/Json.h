#pragma once

#include "report/Report.h"

#include <nlohmann/json.hpp>

namespace pwadvise::report {

/// The report as docs/report.schema.json lays it out.
nlohmann::ordered_json toJson(const Report &report);

/// The value of its key "summary".
nlohmann::ordered_json toSummaryJson(const Report &report);

/// Indented text. Bytes that are not UTF-8, which source files may hold, become U+FFFD.
std::string textOf(const nlohmann::ordered_json &json);

} // namespace pwadvise::report
