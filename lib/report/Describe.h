#pragma once

#include "report/Report.h"
#include "restructure/Rewriting.h"

namespace pwadvise::report {

/// Adds a summary and a remark for each loop. `rewriting` is null unless one was asked for.
void describeLoops(Report &report, restructure::Version &version,
                   const restructure::Rewriting *rewriting);

/// Gives the loops their shares of the work.
void rankLoops(Report &report, restructure::Version &version, const plan::Machine &machine);

/// Adds a summary and a remark for each data region.
void describeRegions(Report &report, const restructure::Rewriting &rewriting);

Range rangeOf(const analysis::Footprint &section, plan::Transfer::Direction direction);

} // namespace pwadvise::report
