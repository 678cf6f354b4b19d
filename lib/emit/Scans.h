#pragma once

#include "emit/Printer.h"
#include "emit/Shape.h"

namespace pwadvise::emit {

/// Adds what the second pass of the scans needs.
void addScans(ShapeText &text, const plan::Kernel &kernel, const Declarer &inKernel);

/// The statements that add one iteration's terms to the running values, and do nothing else.
Lines termsOf(const plan::Kernel &kernel, const Layout &layout);

/// The body of the first pass's loop over blocks.
void printBlockTotal(Printer &out, const plan::Kernel &kernel, const ShapeText &text,
                     const Layout &layout, const Declarer &inKernel = {});

/// The host's loop that turns the total of each block into what it starts with.
void printStarts(Printer &out, const plan::Kernel &kernel, const ShapeText &text);

/// The first pass under `directive`, and then that loop.
void printTotals(Printer &out, const plan::Kernel &kernel, const Directive &directive,
                 const ShapeText &text, const Layout &layout);

} // namespace pwadvise::emit
