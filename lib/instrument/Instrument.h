#pragma once

#include "restructure/Rewriting.h"
#include "validate/Request.h"

namespace pwadvise::instrument {

/// Gives `variant` its regions, and the texts of the programs that check them. Its `texts` are for
/// the input files of `original`, in order; `parsed` is what they compile to.
///
/// With `keepsOrder`, sums must come out exactly.
void addChecks(validate::Variant &variant, restructure::Version &original,
               std::unique_ptr<Program> parsed, bool keepsOrder);

} // namespace pwadvise::instrument
