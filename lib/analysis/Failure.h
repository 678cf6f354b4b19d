#pragma once

#include "analysis/Context.h"

namespace pwadvise::analysis {

/// Whether `branch` does nothing but print numbers and fixed text, and then ends the program.
bool onlyReportsAndEnds(const Context &context, const Stmt &branch);

/// The numbers that such a branch passes to the functions that it calls.
std::vector<const Expr *> valuesReportedBy(const Stmt &branch);

} // namespace pwadvise::analysis
