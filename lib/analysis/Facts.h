#pragma once

#include "analysis/Context.h"

namespace pwadvise::analysis {

/// What is certain about the variables in `subject` whenever `at` is reached: from initialisers,
/// the tests that were passed on the way, and the arguments of every caller, if all of them are in
/// view.
///
///   if (n < 3) return;
///   for (k = 0; k < n; k++)
///     for (i = k + 1; i < n; i++) ...      n > 2 && 0 <= k && k < n
Formula factsAt(Context &context, const Stmt &at, const Formula &subject);

/// The number of elements of `array`, a type in the declaration of `variable`, if that can still be
/// said at `at`.
std::optional<Formula> extentOf(Context &context, const Stmt &at, const Variable &variable,
                                const Type &array);

/// Whether the size of the block that `pointer` points into is sure to reach `bytes` past it, at
/// `at`, wherever `where` holds.
bool hasRoom(Context &context, const Stmt &at, const Variable &pointer, const Formula &bytes,
             const Formula &where);

} // namespace pwadvise::analysis
