#pragma once

#include "restructure/Rewriting.h"
#include "validate/Request.h"

namespace pwadvise::instrument {

/// Gives `variant` its regions, and the texts of the programs that check them. Its `texts` are for
/// `sources`, which are files of `original`; `parsed` is what they compile to.
///
/// With `keepsOrder`, sums must come out exactly.
void addChecks(validate::Variant &variant, const std::vector<validate::Source> &sources,
               restructure::Version &original, std::unique_ptr<Program> parsed, bool keepsOrder);

} // namespace pwadvise::instrument
