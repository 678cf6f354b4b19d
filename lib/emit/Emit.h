#pragma once

#include "emit/Edit.h"
#include "plan/Plan.h"

namespace pwadvise::emit {

/// The edits that carry out `plan` in `file`.
std::vector<Edit> editsFor(const plan::Plan &plan, const SourceFile &file);

bool areWrittenAlike(const plan::Kernel &a, const plan::Kernel &b);

} // namespace pwadvise::emit
