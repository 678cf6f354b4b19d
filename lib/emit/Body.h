// What changes inside a kernel's body, whatever the model.

#pragma once

#include "emit/Backend.h"

namespace pwadvise::emit {

Carriers carriersOf(const plan::Kernel &kernel);

/// Takes out the branches that end the program, or has them note the iteration.
std::vector<Edit> failureEditsFor(const plan::Kernel &kernel);

/// What follows the body of the innermost parallel loop.
Lines bodyEndOf(const plan::Kernel &kernel, const Layout &layout);

/// The body as it is written, which in a range-based loop is without the element's declaration.
const Stmt &writtenBodyOf(const Stmt &loop);

/// Whether the body declares a name that the new code does, or a `goto` would pass its
/// declarations.
bool needsOwnScope(const plan::Kernel &kernel, const Stmt &body);

} // namespace pwadvise::emit
