#pragma once

#include "analysis/Nest.h"

namespace pwadvise::analysis {

using Accesses = std::vector<const Access *>;

/// Whether any of them is a write.
bool writes(const Accesses &accesses);

/// The accesses inside `loop` to each base that outlives its iterations, in order of first use.
std::vector<std::pair<Base, Accesses>> sharedAccessesIn(const Nest &nest, const Loop &loop);

/// Two accesses, one of them a write, that may meet in different iterations of a loop.
struct Dependence {
  const Access *earlier;
  const Access *later;
  Formula meetIf; ///< Over the symbols of one iteration and their twins in the other.

  bool standsForMany = false; ///< There were too many to list, so nothing can be made of this one.

  bool isUnforeseeable() const;
};

/// The pairs among `accesses`, all to one base, that are not proved independent across `loop`.
/// With `areWrites`, two reads count too.
std::vector<Dependence> dependencesAcross(Context &context, const Nest &nest, const Loop &loop,
                                          const Accesses &accesses, bool areWrites = false);

/// The condition on entry values under which the two do not meet; false if there is none worth
/// testing.
Formula independenceOf(Context &context, const Nest &nest, const Dependence &dependence);

/// Narrows `dependence` to where linearised subscripts agree in both row and column, and returns
/// the condition on entry values under which that loses nothing.
Formula keepWithinRows(Context &context, const Nest &nest, const Loop &loop,
                       Dependence &dependence);

/// How many iterations apart the two are, if that is always the same.
std::optional<Formula> distanceOf(Context &context, const Nest &nest, const Loop &loop,
                                  const Dependence &dependence);

/// When the two touch the same place with the same indices of the loops that enclose both.
Formula meetInOneIteration(const Access &a, const Access &b);

/// When `access`, under `domain`, touches what `other` does in any other iteration of `loop`.
Formula meetInAnyOrder(Context &context, const Loop &loop, const Access &access,
                       const Formula &domain, const Access &other);

} // namespace pwadvise::analysis
