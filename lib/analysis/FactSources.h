#pragma once

#include "analysis/Usage.h"

#include <unordered_map>

namespace pwadvise::analysis {

/// The variable that `stmt` sets and does nothing else, and what it is set to.
std::pair<const Variable *, const Expr *> definitionIn(const Stmt &stmt);

/// An index of the statements that tell those after them something: definitions of integers and
/// pointers, and tests that bar the way, such as `if (n < 3) return;`.
class FactSources {
public:
  using Statements = std::vector<const Stmt *>; ///< In the order of the text.

  explicit FactSources(const Usage &usage) : usage(usage) {}

  /// Those that come before `stmt` in its own block.
  llvm::ArrayRef<const Stmt *> before(const Stmt &stmt);
  /// The same, without those that an earlier call has given for that value of `isForCaller`.
  llvm::ArrayRef<const Stmt *> newBefore(const Stmt &stmt, bool isForCaller);
  /// How many there are in all the blocks around `at`.
  size_t countAt(const Stmt &at);

  /// Of all those, the ones that may restrict `variables`. A definition says nothing of what it is
  /// computed from, unless something else speaks of its result.
  ///
  ///   m = n - 1;  k = 2 * n;  if (m < 0) return;      For n: the first and the last.
  Statements bearingOn(const Stmt &at, std::vector<const Variable *> variables);

private:
  struct Block {
    Statements all;
    Statements restricting; ///< Those that may restrict the integers that they read.
    llvm::DenseMap<const Variable *, Statements> definitions;
    size_t given = 0, givenForCaller = 0;

    void add(const Stmt &stmt);
  };

  Block &blockAround(const Stmt &stmt);
  llvm::ArrayRef<const Stmt *> before(const Stmt &stmt, const Statements &some) const;

  const Usage &usage;
  std::unordered_map<const Stmt *, Block> blocks;
};

} // namespace pwadvise::analysis
