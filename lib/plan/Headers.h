// What decides whether the loops inside a kernel can be spread over threads too.

#pragma once

#include "plan/Steps.h"

namespace pwadvise::plan {

/// A loop of the kernel's nest, and what it needs to run in parallel.
struct Nested {
  const analysis::Loop *loop;
  patterns::Parallelism parallelism;
};

/// Whether the kernel's guard covers all that `parallelism` requires.
bool isGuarded(const Draft &draft, const patterns::Parallelism &parallelism);

/// Whether the header can be evaluated once for each iteration of `around`, or once before the
/// nest, even if the loop is never reached.
bool isRectangular(const analysis::Loop &loop, const analysis::Loop *around = nullptr);

/// What must hold for GCC to count the iterations rightly, since it takes the distance to the bound
/// in the signed form of the counter's type. An `int` that moves in small steps is taken to cover
/// less than 2^31.
analysis::Formula isCountable(const analysis::Loop &loop, Target target);

/// Whether a directive on the loop would need a test of its bounds.
bool isMiscounted(const analysis::Loop &loop, Target target);

/// Whether every iteration of a perfect nest makes `access`, to an element that all its loops pick.
bool isOnePerIteration(const analysis::Access &access,
                       llvm::ArrayRef<const analysis::Loop *> loops);

/// Whether the number of iterations of a rectangular nest is sure to fit an `int`.
bool fitsInt(const Draft &draft, llvm::ArrayRef<const analysis::Loop *> loops);

} // namespace pwadvise::plan
