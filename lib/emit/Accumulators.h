#pragma once

#include "emit/Layout.h"
#include "plan/Kernel.h"

namespace pwadvise::emit {

/// New lines on either side of a statement.
struct Surrounding {
  const Stmt *statement;
  Lines before, after;
};

/// Adds to `edits` the accumulators' names in the place of their elements. Returns what loads and
/// stores them, for each loop from the outermost.
std::vector<Surrounding>
useAccumulators(const std::vector<plan::Accumulator> &accumulators, std::vector<Edit> &edits,
                const std::function<std::string(const plan::Accumulator &)> &declare = {});

/// `edits`, and those that write `all`, of which the outer ones come first.
std::vector<Edit> surrounded(std::vector<Edit> edits, const std::vector<Surrounding> &all);

} // namespace pwadvise::emit
