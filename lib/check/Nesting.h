#pragma once

#include "check/Advice.h"

namespace pwadvise::check {

/// The loop that is the whole body of the construct's innermost one, if it has no directive, is not
/// short, has the same bounds each time, and has independent iterations that need no clause.
const analysis::Loop *collapsibleLoopOf(const Subject &subject,
                                        const analysis::Construct &construct);

} // namespace pwadvise::check
