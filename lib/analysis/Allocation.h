#pragma once

#include "analysis/Stretch.h"

namespace pwadvise::analysis {

/// A whole array: a variable, or a block that a pointer is at the start of.
struct Allocation {
  Formula length;
  bool isUntouched = false; ///< Its elements have no values yet.
};

/// The array that `base` is on reaching `at`, if its length can be said there.
std::optional<Allocation> allocationOf(Context &context, const Base &base, const Stmt &at);

/// Whether nothing reads what `stretch` leaves in the arrays `bases`, which it may exchange.
bool areDeadAfter(Context &context, const std::vector<Base> &bases, Stretch stretch);

} // namespace pwadvise::analysis
