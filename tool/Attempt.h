#pragma once

#include "report/Report.h"
#include "restructure/Rewriting.h"
#include "tool/Output.h"

namespace pwadvise::tool {

/// The options that make one version of the program, which differ in a tuning or a benchmark.
struct Recipe {
  std::string name;
  std::optional<plan::Options> plan; ///< None if nothing is to be rewritten.
};

std::vector<Recipe> recipesFor(const Options &options);

/// What came of one recipe.
struct Attempt {
  Recipe recipe;
  report::Report report;
  bool compiles = false;     ///< Some of the inputs, at least.
  bool isRetargeted = false; ///< `version` is the user's text without some of its directives.
  std::vector<std::unique_ptr<Program>> programs; ///< Others that the report points into.
  std::shared_ptr<restructure::Version> version;  ///< Null under `--check`.
  std::optional<restructure::Rewriting> rewriting;
  std::vector<Rewrite> rewrites; ///< One for each input, and each of the project's headers.

  bool isWhole() const { return compiles && report.coverage.broken == 0; }
  std::vector<Edit> edits() const;
};

/// One that has only the diagnostics of `parsed`, and a rewrite of each file that changes nothing.
Attempt attemptOn(const frontend::Parsed &parsed, const frontend::Project &project);

llvm::Expected<Attempt> attempt(const Recipe &recipe, const Options &options);

/// The same for other texts than the files', and for the loops that `choose` gives the version.
llvm::Expected<Attempt> attempt(const Recipe &recipe, const Options &options,
                                const frontend::Project &project,
                                llvm::function_ref<llvm::Error(restructure::Version &)> choose);

} // namespace pwadvise::tool
