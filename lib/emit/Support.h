#pragma once

#include "emit/Edit.h"
#include "plan/Plan.h"

namespace pwadvise::emit {

/// Defines the macros and functions that the kernels in `file` use, unless it has them already.
/// `prototypes` follow them.
std::optional<Edit> defineSupport(const plan::Plan &plan, const SourceFile &file,
                                  const std::string &prototypes = "");

/// The same for the test of overlap alone, which `user` is about to make.
std::optional<Edit> defineDisjoint(const Stmt &user);

} // namespace pwadvise::emit
