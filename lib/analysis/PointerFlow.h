#pragma once

#include "analysis/Usage.h"

namespace pwadvise::analysis {

/// Whether the value of an expression may lie in the same object as any value of a variable.
using MayShareObject =
    llvm::function_ref<bool(const Expr *value, const Variable &from, const Variable &other)>;

/// Whether two of a function's own pointers lead to different objects on every path to `at`. It
/// follows the order of assignments, and so sees that swapping them keeps them apart.
///
/// `mayShare` is asked about values that come from elsewhere: `value`, or without one, what the
/// parameter `from` was passed.
bool stayApart(const Usage &usage, const Variable &a, const Variable &b, const Stmt &at,
               MayShareObject mayShare);

} // namespace pwadvise::analysis
