#pragma once

#include "report/Report.h"

namespace pwadvise::report {

/// The diagnostics as a compiler prints them, with source lines and carets, then a count of loops.
std::string toText(const Report &report, bool isColoured);

} // namespace pwadvise::report
