#pragma once

#include "restructure/Rewriting.h"
#include "validate/Request.h"

namespace pwadvise::instrument {

/// Gives `variant` its regions, and the texts of the programs that check them. Its `texts` are for
/// the input files of `original`, in order; `rewritten` is what they compile to.
///
/// With `keepsOrder`, sums must come out exactly.
void addChecks(validate::Variant &variant, restructure::Version &original, const Program &rewritten,
               bool keepsOrder);

} // namespace pwadvise::instrument
