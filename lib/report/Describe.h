#pragma once

#include "report/Report.h"
#include "restructure/Rewriting.h"

namespace pwadvise::report {

/// Adds a summary and a remark for each loop. `rewriting` is null unless one was asked for.
void describeLoops(Report &report, restructure::Version &version,
                   const restructure::Rewriting *rewriting);

/// Likewise for each data region.
void describeRegions(Report &report, const restructure::Rewriting &rewriting);

} // namespace pwadvise::report
