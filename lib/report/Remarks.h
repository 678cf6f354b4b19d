#pragma once

#include "patterns/Verdict.h"
#include "report/Report.h"

namespace pwadvise::report {

std::vector<std::string> patternsOf(const patterns::Verdict &verdict);

std::vector<Scoping> scopingOf(const patterns::Verdict &verdict);

/// The run-time test under which a verdict without an obstacle holds, if it needs one.
std::optional<std::string> guardOf(const patterns::Verdict &verdict);

/// Says how the iterations of a loop without an obstacle can run.
Diagnostic parallelRemark(const patterns::Verdict &verdict);

/// `opening`, and then what the obstacle is and what would remove it.
Diagnostic remarkAbout(const Obstacle &obstacle, Span loop, const std::string &opening);

} // namespace pwadvise::report
