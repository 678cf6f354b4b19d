#pragma once

#include "emit/Backend.h"
#include "emit/Printer.h"

namespace pwadvise::emit {

/// The comment and the declarations that go before a kernel with a mapping.
Lines preludeOf(const plan::Kernel &kernel);

/// Prints the loops that plan/Mapping.h draws, around the body of the band after `edits`.
void printMapping(Printer &out, const plan::Kernel &kernel, const Directives &directives,
                  const std::vector<Edit> &edits);

} // namespace pwadvise::emit
