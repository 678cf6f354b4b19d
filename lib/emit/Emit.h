#pragma once

#include "emit/Edit.h"
#include "plan/Plan.h"

namespace pwadvise::emit {

/// The edits that carry out `plan` in `file`. `switches` are the macros that a build has to set
/// alike for the file and for its CUDA kernels.
std::vector<Edit> editsFor(const plan::Plan &plan, const SourceFile &file,
                           const std::vector<std::string> &switches = {});

bool areWrittenAlike(const plan::Kernel &a, const plan::Kernel &b);

} // namespace pwadvise::emit
