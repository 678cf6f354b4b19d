#pragma once

#include "model/Program.h"

#include "llvm/ADT/DenseMap.h"

namespace pwadvise::analysis {

/// Lets a search for the uses of one variable pass over most of a long block.
class BlockIndex {
public:
  explicit BlockIndex(const Stmt &block);

  /// The position of the first statement, from the one at `first` on, that names `variable`, may
  /// jump, or, unless the variable is local, makes a call. It is past the end if there is none.
  size_t nextConcerning(const Variable &variable, size_t first) const;
  /// None for a statement in an expression of the block's, such as the extent of an array.
  std::optional<size_t> positionOf(const Stmt &child) const;

private:
  using Positions = std::vector<size_t>; ///< Rising, perhaps with repeats.

  void index(const Stmt &stmt, size_t position);

  llvm::DenseMap<const Stmt *, size_t> positions;
  llvm::DenseMap<const Variable *, Positions> names;
  Positions jumps, calls;
};

} // namespace pwadvise::analysis
