#pragma once

#include "analysis/Context.h"

namespace pwadvise::analysis {

/// Whether anything may read the value that `stmt` leaves in `variable`. Code that a flag could
/// switch on counts as reading whatever it names.
bool isLiveAfter(const Context &context, const Variable &variable, const Stmt &stmt);

} // namespace pwadvise::analysis
