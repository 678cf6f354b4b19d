#pragma once

#include "cuda/Pieces.h"

namespace pwadvise::cuda {

/// Lines of a companion, and the kernels for whose sake it has them.
struct Passage {
  std::string text;
  Users users;
};

/// What the kernels need of the user's program, in its order and under its conditionals.
struct Slice {
  std::vector<Passage> passages;
  std::set<std::string> words;       ///< All that they mention.
  std::set<std::string> globals;     ///< What they declare that was at file scope.
  std::set<std::string> libraries;   ///< The system's headers that the units include.
  std::set<std::string> flags;       ///< The macros that a command line may define for them.
  std::vector<std::string> switches; ///< The macros whose text must be the same in the user's file.
};

Slice sliceOf(const std::vector<UnitPieces> &units, size_t kernels);

} // namespace pwadvise::cuda
