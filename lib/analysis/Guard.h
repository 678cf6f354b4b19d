#pragma once

#include "analysis/Footprint.h"

namespace pwadvise::analysis {

/// A test that is made before a loop nest.
struct Guard {
  Formula condition = 1;
  std::vector<std::pair<Footprint, Footprint>> disjoint;

  bool isTrue() const { return condition.isTrue() && disjoint.empty(); }
  void add(const Guard &other);
  std::vector<Formula> formulas() const;
};

/// The macro that `testsOf` uses to compare two ranges, each a pointer and a number of elements.
inline constexpr std::string_view DisjointMacro = "PW_DISJOINT";

/// The guard as C expressions, all of which must be true. Each may rely on those before it.
std::vector<std::string> testsOf(const Guard &guard);

/// What must be tested before `formulas` are computed, so as not to read memory, or to divide,
/// where the nest itself would not.
Formula preconditionOf(Context &context, const Nest &nest, const std::vector<Formula> &formulas);

} // namespace pwadvise::analysis
