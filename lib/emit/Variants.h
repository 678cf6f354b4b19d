#pragma once

#include "plan/Plan.h"

namespace pwadvise::emit {

/// Defines the variants of functions that the kernels in `file` call, each before its first user.
std::vector<Edit> defineVariants(const plan::Plan &plan, const SourceFile &file);

/// The body of the variant, with its braces, after its own edits and `more`.
std::string bodyOf(const plan::Variant &variant, std::vector<Edit> more);

} // namespace pwadvise::emit
