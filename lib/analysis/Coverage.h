#pragma once

#include "analysis/Dependence.h"

namespace pwadvise::analysis {

/// When `read` sees a value that its own iteration of `loop` has not certainly written before.
/// `accesses` are all those to its base.
Formula exposureOf(Context &context, const Loop &loop, const Access &read,
                   const Accesses &accesses);

/// When an iteration of `loop` ends without certainly having written all of the variable that
/// `accesses` are to.
Formula incompletenessOf(Context &context, const Nest &nest, const Loop &loop,
                         const Accesses &accesses);

/// `a || b`, with what both ask for said once: `r && c` or `r && !c` is `r`.
Formula eitherOf(const Formula &a, const Formula &b);

/// Whether such a condition has so many cases that isl would be slow to negate it.
bool hasManyCases(const Formula &condition);

/// That the rows are no longer than what `write` uses of them, as far as that can be said on entry.
Formula reachesEndsOfRows(Context &context, const Access &write);

/// Whether the nest certainly writes every element from `first` to `last` of the base that
/// `accesses` are to, wherever `given` holds.
bool fills(Context &context, const Accesses &accesses, const Formula &first, const Formula &last,
           const Formula &given);

} // namespace pwadvise::analysis
