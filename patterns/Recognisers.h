#pragma once

#include "patterns/Parallelism.h"

namespace pwadvise::patterns {

using Dependences = std::vector<analysis::Dependence>;

/// `s += a[i]`, where nothing else reads or writes `s`.
Answer asScalarReduction(const Question &question);

/// `t = a[i]; b[i] = t * t;`: each iteration writes the variable, or the part of a scratch array,
/// that it reads.
Answer asPrivate(const Question &question);

/// `y[j] += a[i][j]`: iterations meet only in updates with one operator.
Answer asArrayReduction(const Question &question, const Dependences &dependences);

/// `a[i] = a[i + k]`: iterations do not meet, if the values at entry pass a test.
Answer asGuardedForall(const Question &question, const Dependences &dependences);

/// `x[i] = x[i - 1]`: says which of the dependences stands in the way.
Obstacle recurrenceAmong(const Question &question, const Dependences &dependences);

} // namespace pwadvise::patterns
