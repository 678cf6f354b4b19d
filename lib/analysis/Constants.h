#pragma once

#include "analysis/Symbol.h"

namespace pwadvise::analysis {

/// The value of an expression that the compiler can work out. Its macros and enumerators are kept
/// by name, where that name means the same just before `at`.
std::optional<Formula> compileTimeValueOf(Symbols &symbols, const Stmt &at, const Expr &expr);

} // namespace pwadvise::analysis
