#pragma once

#include "tool/Attempt.h"

namespace pwadvise::tool {

/// Takes out the directives that the input has, and rewrites what is left. Those whose loops get no
/// new ones are put back, with a remark. The report and the rewrites speak of the user's text.
llvm::Expected<Attempt> retarget(const Recipe &recipe, const Options &options);

} // namespace pwadvise::tool
