#pragma once

#include "tool/Attempt.h"

namespace pwadvise::tool {

/// The program with the directives of one dialect, and what is wrong with them.
struct Inspection {
  Dialect dialect;
  frontend::Parsed parsed;
  std::unique_ptr<analysis::Context> context; ///< Null if the input does not compile.
  std::vector<Diagnostic> defects;
};

/// One for each dialect that the input has directives in, each read as its compiler would. If the
/// input does not compile, that is the only one.
std::vector<Inspection> inspect(const std::vector<frontend::Input> &inputs,
                                const check::Options &options);

/// The report of `--check`. If the options have a use for them, its rewrites are the fixes, applied
/// until no more are found.
llvm::Expected<Attempt> checkDirectives(const Options &options);

/// `inputs` with the texts of `rewrites`.
std::vector<frontend::Input> edited(std::vector<frontend::Input> inputs,
                                    const std::vector<Rewrite> &rewrites);

} // namespace pwadvise::tool
