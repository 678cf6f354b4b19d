#pragma once

#include <cstddef>

// docs/limits.md states these.

namespace pwadvise::limits {

// Past these a file is refused.

/// Of a source file, a header or a compilation database.
inline constexpr size_t FileMiB = 64;
inline constexpr size_t ConfigurationMiB = 1;
/// Loops inside each other, in one function.
inline constexpr unsigned NestDepth = 256;
/// Operators or statements inside each other, as in a sum of so many terms.
inline constexpr unsigned ExpressionDepth = 20000;

// Past these a loop is not analysed.

inline constexpr unsigned AnalysedNestDepth = 16;
/// Conditions inside each other, as in a chain of `else if` or `&&`.
inline constexpr unsigned ConditionDepth = 256;
/// In one subscript.
inline constexpr unsigned Counters = 8;

// Of the language server.

inline constexpr size_t MessageMiB = 128;
/// For one answer.
inline constexpr unsigned EditorSeconds = 120;

} // namespace pwadvise::limits
