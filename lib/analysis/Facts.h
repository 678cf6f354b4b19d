#pragma once

#include "analysis/Context.h"

namespace pwadvise::analysis {

/// What is certain about `symbols` whenever `at` is reached: from initialisers, the tests that were
/// passed on the way, and the arguments of every caller, if all of them are in view.
///
///   if (n < 3) return;
///   for (k = 0; k < n; k++)
///     for (i = k + 1; i < n; i++) ...      n > 2 && 0 <= k && k < n
Formula factsAt(Context &context, const Stmt &at, const std::vector<const Symbol *> &symbols);

/// The value of an expression that the compiler can work out, with its macros kept by name.
std::optional<Formula> compileTimeValueOf(Symbols &symbols, const Expr &expr);

/// Whether the size of the block that `pointer` points into is sure to reach `bytes` past it, at
/// `at`, wherever `where` holds.
bool hasRoom(Context &context, const Stmt &at, const Variable &pointer, const Formula &bytes,
             const Formula &where);

} // namespace pwadvise::analysis
