#pragma once

#include "analysis/Footprint.h"

namespace pwadvise::analysis {

/// A test that is made before a loop nest.
struct Guard {
  struct Pair {
    Footprint one;
    Footprint other;
    bool mayBeSame = false; ///< They may also be exactly the same memory, as in `add(x, x)`.
  };

  Formula condition = 1;
  std::vector<std::string> findings; ///< Tests of what a survey has found.
  std::vector<Pair> disjoint;

  bool isTrue() const { return condition.isTrue() && findings.empty() && disjoint.empty(); }
  void add(const Guard &other);
  std::vector<Formula> formulas() const;
};

std::string firstAddressOf(const Footprint &footprint);

/// Whether the two would be the same range if their pointers were equal.
bool areAlike(const Footprint &a, const Footprint &b);
std::string samenessOf(const Guard::Pair &pair);

/// The guard as C expressions, all of which must be true. Each may rely on those before it.
std::vector<std::string> testsOf(const Guard &guard);

/// What must be tested before `formulas` are computed, so as not to read memory, or to divide,
/// where the nest itself would not.
Formula preconditionOf(Context &context, const Nest &nest, const std::vector<Formula> &formulas);

} // namespace pwadvise::analysis
