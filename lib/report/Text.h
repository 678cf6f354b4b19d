#pragma once

#include "report/Report.h"

#include "llvm/ADT/ArrayRef.h"

namespace pwadvise::report {

/// As a compiler prints them, with source lines and carets.
std::string toText(llvm::ArrayRef<Diagnostic> diagnostics, bool isColoured);

/// Its diagnostics, and then a count of loops or of defects.
std::string toText(const Report &report, bool isColoured);

/// "3 directives: 1 error, 0 warnings".
std::string tallyOf(const CheckSummary &checked, const std::vector<Diagnostic> &defects);

} // namespace pwadvise::report
