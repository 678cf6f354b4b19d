#pragma once

#include <cstddef>

// Past these the input is refused. docs/limits.md states them.

namespace pwadvise::limits {

/// Of a source file, a header or a compilation database.
inline constexpr size_t FileMiB = 64;

inline constexpr size_t ConfigurationMiB = 1;

/// Loops inside each other, in one function.
inline constexpr unsigned NestDepth = 32;

/// Operators or statements inside each other, as in a sum of so many terms.
inline constexpr unsigned ExpressionDepth = 20000;

/// Of one message to the language server.
inline constexpr size_t MessageMiB = 128;

/// For one answer of the language server.
inline constexpr unsigned EditorSeconds = 120;

} // namespace pwadvise::limits
