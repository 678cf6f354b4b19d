#pragma once

#include "analysis/Execution.h"

namespace pwadvise::check {

using analysis::Box;
using analysis::Formula;

/// Compares sizes and ranges for the runs of a program that matter. What the author of a directive
/// relies on, such as `m <= n`, is seldom written down, so a comparison is true only if it is so in
/// all of them.
class Sizes {
public:
  Sizes(analysis::Context &context, const analysis::Nest &nest) : context(context), nest(nest) {}

  /// Leaves out the runs in which `condition` is false, unless that is all of them.
  bool assume(const Formula &condition);
  /// Leaves out those in which a loop that holds `loop` has fewer than `times` iterations, if any
  /// others remain. `view` is applied to what the loops say.
  void assumeLong(const analysis::Loop *loop, int64_t times,
                  llvm::function_ref<Formula(const Formula &)> view = {});

  bool isPossible(const Formula &condition);
  bool isCertain(const Formula &condition) { return !isPossible(!condition); }
  std::optional<int64_t> numberOf(const Formula &value);

  /// The least box that holds the elements that `path` leads to wherever `domain` is true.
  Box boxOf(llvm::ArrayRef<analysis::Step> path, const Formula &domain);

  bool areApart(const Box &a, const Box &b);
  /// A side with no known ends is taken to meet only one that has none either.
  bool meet(const Box &a, const Box &b);
  /// The first side on which `inner` is sure to reach out of `outer`.
  std::optional<size_t> excessOf(const Box &inner, const Box &outer);
  /// The parts of `box` that are sure to lie outside `taken`.
  std::vector<Box> without(const Box &box, const Box &taken);
  /// `box` without what is sure to lie outside `limits`.
  Box within(Box box, const Box &limits);
  bool areSame(const Box &a, const Box &b);

private:
  bool isLess(const std::optional<Formula> &a, const std::optional<Formula> &b);
  Formula given(const Formula &subject);

  analysis::Context &context;
  const analysis::Nest &nest;
  std::vector<Formula> assumed;
  std::map<std::pair<Formula, Formula>, analysis::Side> sides; ///< By subscript and domain.
};

/// Whether every symbol in `formula` has a name that a reader would know.
bool hasNames(const Formula &formula);

/// `first to last`, or nothing if the ends have no names.
std::optional<std::string> textOf(const analysis::Side &side);

} // namespace pwadvise::check
