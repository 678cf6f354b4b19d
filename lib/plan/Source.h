#pragma once

#include "analysis/Nest.h"
#include "model/Target.h"

namespace pwadvise::plan {

/// A step at which compilers' arithmetic on an `int` counter may overflow. GCC multiplies it by the
/// number of threads: some 17,000 gangs on an H100, of one warp each.
inline constexpr int64_t LongStep = 3500;

/// Whether a directive can be put on the loop: `for (i = a; i < b; i += c)`, written out in the
/// file.
std::optional<Obstacle> checkHeader(const analysis::Loop &loop, Target target);

/// Whether the loop is written out in the file, with nothing in the way of a directive.
std::optional<Obstacle> checkPlace(const Stmt &loop);

/// Whether the text of the loop means the same under a directive, and under any flags.
std::optional<Obstacle> checkText(const analysis::Nest &nest, Target target);

/// Whether its text is also that of another instantiation or unit, which an edit would have to
/// suit.
bool sharesItsText(const Program &program, const Function &function);

/// Whether lines can be put at the start and at the end of the loop's body.
bool canEditBody(const Stmt &loop);

/// Whether the header gives a counter its first value, and does nothing else before the loop.
bool startsCounter(const analysis::Loop &loop);

} // namespace pwadvise::plan
