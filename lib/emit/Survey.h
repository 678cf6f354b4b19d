#pragma once

#include "emit/Layout.h"
#include "plan/Kernel.h"

namespace pwadvise::emit {

/// The variables and the loops of a survey of `loop`. The loops run only if `condition`
/// holds, unless that is empty.
Lines linesOf(const analysis::Survey &survey, const Stmt &loop, const Layout &layout,
              const std::string &condition);

/// The statements of the body of `loop` that are in `slice`, after `edits`.
Lines bodyOf(const analysis::Slice &slice, const Stmt &loop, const Layout &layout,
             const std::vector<Edit> &edits = {});
/// What frees the memory that it takes.
Lines cleanUpOf(const analysis::Survey &survey);

/// What runs the iteration that failed again, as far as its report.
Lines replayOf(const plan::Failures &failures, const Stmt &loop, const Layout &layout,
               Lines updates);

/// A label that no other rewrite in the function has.
std::string labelFor(const std::string &name, const Stmt &loop);

} // namespace pwadvise::emit
