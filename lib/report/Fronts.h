#pragma once

#include "patterns/Wavefront.h"
#include "report/Report.h"

namespace pwadvise::report {

Fronts frontsOf(analysis::Solver &solver, const patterns::Wavefront &wavefront);

} // namespace pwadvise::report
