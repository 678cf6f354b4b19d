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
  std::unique_ptr<Program> failed;               ///< The files that a compiler's errors point into.
  std::shared_ptr<restructure::Version> version; ///< Null if the input does not compile.
  std::optional<restructure::Rewriting> rewriting;
  std::vector<Rewrite> rewrites; ///< One for each input file.
};

llvm::Expected<Attempt> attempt(const Recipe &recipe, const Options &options);

} // namespace pwadvise::tool
