#pragma once

#include "emit/Backend.h"
#include "emit/Printer.h"
#include "emit/Shape.h"

namespace pwadvise::emit {

/// Prints the comments in the header of `loop`, and sets its counter, if any, as the header did.
void printCounter(Printer &out, const Stmt &loop, const Variable *counter,
                  const std::string &value);

/// Prints the kernel's scaffold around the prologues and the body of its band, after `edits`.
void printScaffold(Printer &out, const plan::Kernel &kernel, const Directives &directives,
                   const ShapeText &shape, const std::vector<Edit> &edits);

} // namespace pwadvise::emit
