#pragma once

#include "check/Advice.h"

namespace pwadvise::check {

/// Whether `access` goes through a pointer that is itself in memory, as `s->p[i]` and `t[i][j]` do.
bool isIndirect(const analysis::Access &access);

/// The section of `name` that holds all that `kernel` touches where `access` is, in the names that
/// are good at the kernel's directive.
std::optional<std::string> neededSection(const Subject &subject, const analysis::Construct &kernel,
                                         const analysis::Access &access, const std::string &name);

/// The same, if it is also good at `section`'s directive, and the kernel is all that uses the data.
std::optional<std::string> betterSection(const Subject &subject, const analysis::Section &section,
                                         const analysis::Construct &kernel,
                                         const analysis::Access &access);

/// The clause of `kernel`, or of the nearest data region around it, that names `pointer` alone.
const analysis::Section *bareSectionFor(const analysis::Execution &execution,
                                        const analysis::Construct &kernel,
                                        const analysis::Base &pointee);

/// Offers to give the item of `section` a clause that moves it like that.
void offerTransfer(Diagnostic &defect, const analysis::Section &section, Transfer transfer);

/// `it touches elements 0 to n - 1`, if the ends have names.
void noteRange(Diagnostic &defect, const std::string &before, const analysis::Side &side);

} // namespace pwadvise::check
