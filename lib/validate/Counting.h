#pragma once

#include "validate/Request.h"

#include <llvm/Support/Error.h>

#include <map>

namespace pwadvise::validate {

/// How often the code of one file ran, from each line and byte column to the next that is listed.
/// There is no count for what is not code, or was not compiled.
using Counts = std::map<std::pair<unsigned, unsigned>, std::optional<double>>;

/// Builds the request's original with Clang's counters, and without OpenMP, and runs it once. The
/// result has the counts of each file by its real path.
llvm::Expected<std::map<std::string, Counts>> countRuns(const Request &request);

} // namespace pwadvise::validate
