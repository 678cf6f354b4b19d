// What changes in the user's statements when they move into a kernel.

#pragma once

#include "cuda/Types.h"
#include "emit/Accumulators.h"
#include "emit/Shape.h"

namespace pwadvise::cuda {

/// The name of a kernel's `pw::Group`.
inline constexpr const char *OwnGroup = "pw_group";

/// The helper that combines two parts of a total, such as `pw::Sum`.
std::string combinerOf(Operator op);

struct Statements {
  std::vector<Edit> edits;
  /// The loads and stores around the loop that a block takes apart, which `edits` therefore lack.
  emit::Surrounding aroundInner;
};

Statements statementsOf(const plan::Kernel &kernel, const emit::ShapeText &shape,
                        const Types &types);

/// Adds the casts that C does without: to an enumeration, and from `void *`.
void addCasts(const Stmt &code, const Types &types, std::vector<Edit> &edits);

/// Adds what makes `update` indivisible to the other edits of its function.
void makeAtomic(const Stmt &update, std::vector<Edit> &edits);

} // namespace pwadvise::cuda
