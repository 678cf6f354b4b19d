#pragma once

#include "emit/Edit.h"
#include "plan/Plan.h"

namespace pwadvise::emit {

/// Defines the macros and functions that the kernels in `file` use, unless it has them already.
std::optional<Edit> defineSupport(const plan::Plan &plan, const SourceFile &file);

} // namespace pwadvise::emit
