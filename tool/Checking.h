#pragma once

#include "tool/Attempt.h"

namespace pwadvise::tool {

/// The program with the directives of one dialect, and what is wrong with them.
struct Inspection {
  Dialect dialect;
  frontend::Parsed parsed;
  std::unique_ptr<analysis::Context> context; ///< Null if no input compiles.
  std::vector<Diagnostic> defects;
};

/// One for each dialect that the input has directives in, each read as its compiler would. If no
/// input compiles, that is the only one.
std::vector<Inspection> inspect(const frontend::Project &project, const check::Options &options);

/// The report of `--check`. If the options have a use for them, its rewrites are the fixes, applied
/// until no more are found.
llvm::Expected<Attempt> checkDirectives(const Options &options);

} // namespace pwadvise::tool
