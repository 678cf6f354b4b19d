#pragma once

#include "analysis/Formula.h"

#include <string>

namespace pwadvise::analysis {

/// Whether a product of `int`s may be too large for an `int`.
enum class Width { Int, Long };

/// C text for `formula`, in the program's own names, with a cast wherever C's arithmetic would
/// otherwise wrap or overflow. It must have no `Exists`, and only symbols that have a name.
std::string textOf(const Formula &formula, Width width = Width::Long);

/// The same, in parentheses unless it is a name or a number.
std::string operandTextOf(const Formula &formula, Width width = Width::Long);

/// The same as an operand of a comparison, in a signed type whatever the types of its parts.
std::string signedTextOf(const Formula &formula);

/// The same for a reader, without casts.
std::string plainTextOf(const Formula &formula);
std::string textOf(const Integer &number);

} // namespace pwadvise::analysis
