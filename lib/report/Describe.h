#pragma once

#include "plan/Plan.h"
#include "report/Report.h"

namespace pwadvise::report {

/// Adds a summary and a remark for each loop. `plan` is null unless a rewrite was asked for.
void describeLoops(Report &report, const std::vector<patterns::Verdict> &verdicts,
                   const plan::Plan *plan);

/// Likewise for each data region.
void describeRegions(Report &report, const plan::Plan &plan);

} // namespace pwadvise::report
