#pragma once

#include "validate/Outcome.h"

#include <llvm/ADT/ArrayRef.h>

namespace pwadvise::validate {

/// The median of each figure that all the runs have. There must be a run.
Timing medianOf(llvm::ArrayRef<Timing> runs);

/// The rewrite that passed in the least time, if any passed. The host's share of a run varies by
/// more than tunings may differ, so kernel times decide among those that are close.
const Standing *fastestOf(llvm::ArrayRef<Standing> standings);

/// A row for each, with its times against the original's and the reference's.
std::string tableOf(llvm::ArrayRef<Standing> standings);

} // namespace pwadvise::validate
