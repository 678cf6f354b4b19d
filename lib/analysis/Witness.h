#pragma once

#include "analysis/Formula.h"
#include "analysis/Inequalities.h"

namespace pwadvise::analysis {

/// Looks for values of the symbols, each within its bounds and its type, that make `condition`
/// true. It settles the small questions, which are nearly all, in a fraction of the time that isl
/// takes to read them.
Solubility seekWitness(const Formula &condition);

} // namespace pwadvise::analysis
