#pragma once

#include "emit/Backend.h"
#include "emit/Printer.h"
#include "emit/Shape.h"

namespace pwadvise::emit {

/// Adds what the second pass of the scans needs.
void addScans(ShapeText &text, const plan::Shape &shape, const SourceFile &file);

/// Prints their first pass, and the loop that turns the blocks' totals into first values.
void printTotals(Printer &out, const plan::Kernel &kernel, const Directive &directive,
                 const ShapeText &text, const Layout &layout);

} // namespace pwadvise::emit
