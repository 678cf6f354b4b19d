#pragma once

#include "emit/Layout.h"
#include "plan/Plan.h"

namespace pwadvise::emit {

/// The directives that copy `updates` to the host, or back.
Lines linesOf(const std::vector<plan::Update> &updates, bool isBefore, Target target,
              const Stmt &at, unsigned levels = 0);

/// The edits for the data regions in `file`. They go before a kernel's at the same offset.
std::vector<Edit> regionEditsFor(const plan::Plan &plan, const SourceFile &file);

} // namespace pwadvise::emit
