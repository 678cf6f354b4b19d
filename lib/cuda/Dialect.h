// What makes the user's text mean to nvcc what it meant to their own compiler.

#pragma once

#include "cuda/Slice.h"
#include "emit/Layout.h"

namespace pwadvise::cuda {

/// The `#include`s of the standard headers that the slice may rely on.
emit::Lines includesFor(const Slice &slice);

/// What goes before the slice, inside the companion's namespace.
struct Adapters {
  emit::Lines lines;
  std::set<std::string> declared; ///< The names that they and the slice have at file scope.
};

Adapters adaptersFor(const Slice &slice, const std::vector<const plan::Kernel *> &kernels);

/// `text` with `space::name` for each `::name`, if the name is among `declared`.
std::string requalified(std::string_view text, const std::set<std::string> &declared,
                        const std::string &space);

} // namespace pwadvise::cuda
