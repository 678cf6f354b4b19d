#pragma once

#include "llvm/ADT/STLFunctionalExtras.h"

namespace pwadvise::frontend {

/// For each thread that walks a syntax tree: generated code is thousands of operators deep.
inline constexpr unsigned StackBytes = 1 << 29;

/// Calls `make` for each number below `count` on several threads, and then `use` for it on this
/// one, in order. What has been made and not yet used takes memory, so the threads stay close
/// ahead.
void runPipeline(size_t count, unsigned threads, llvm::function_ref<void(size_t)> make,
                 llvm::function_ref<void(size_t)> use);

} // namespace pwadvise::frontend
