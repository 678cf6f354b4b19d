#pragma once

#include "emit/Edit.h"
#include "plan/Plan.h"

namespace pwadvise::emit {

/// The edits that carry out `plan` in `file`.
std::vector<Edit> editsFor(const plan::Plan &plan, const SourceFile &file);

} // namespace pwadvise::emit
