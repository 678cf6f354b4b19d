#pragma once

#include "patterns/Update.h"
#include "restructure/Folding.h"

#include "llvm/ADT/ArrayRef.h"

namespace pwadvise::restructure {

/// Where a thread's number stands in an element: `bins[me * 16 + b]` has it in subscript 0, by 16.
struct Slot {
  size_t subscript = 0;
  std::string scale;

  bool operator==(const Slot &) const = default;
};

std::optional<Slot> slotIn(const Expr &place, PlaceTest isNumber);

/// The loop around `fold` that takes each thread's `parts` in turn, from the first on, if it treats
/// them all alike: `for (t = 0; t < threads; t++) total += sums[t];`
const Stmt *loopOverSlots(const patterns::Update &fold, llvm::ArrayRef<const Expr *> parts,
                          const Slot &slot);

} // namespace pwadvise::restructure
