#pragma once

#include "model/Program.h"

#include "llvm/ADT/DenseMap.h"

namespace pwadvise::analysis {

/// Lets a search for the uses of one variable pass over most of a long block.
class BlockIndex {
public:
  explicit BlockIndex(const Stmt &block);

  /// The first statement of the block after `child` that names `variable`, may jump, or, unless the
  /// variable is local, makes a call. Null if there is none.
  const Stmt *nextConcerning(const Variable &variable, const Stmt &child) const;
  /// The statement of the block that follows `child`, if any.
  const Stmt *next(const Stmt &child) const;

private:
  using Positions = std::vector<size_t>; ///< Rising, perhaps with repeats.

  void index(const Stmt &stmt, size_t position);
  size_t positionOf(const Stmt &child) const;

  const Stmt &block;
  llvm::DenseMap<const Stmt *, size_t> positions;
  llvm::DenseMap<const Variable *, Positions> names;
  Positions jumps, calls;
};

} // namespace pwadvise::analysis
