#include "tool/Profiling.h"

#include "frontend/Files.h"
#include "tool/Validation.h"

namespace pwadvise::tool {
namespace {

std::optional<double> countAt(Span span, const Options &options) {
  if (!span.file) return std::nullopt;
  auto counts = options.counts.find(span.file->path);
  if (counts == options.counts.end()) return std::nullopt;
  const Position at = span.file->positionOf(span.begin);
  auto next = counts->second.upper_bound({at.line, at.column});
  return next == counts->second.begin() ? std::nullopt : std::prev(next)->second;
}

bool isCxx(const frontend::Input &input) {
  for (auto [at, flag] : llvm::enumerate(input.flags))
    if (flag == "-xc++" || (flag == "c++" && at > 0 && input.flags[at - 1] == "-x")) return true;
  return frontend::isSourceName(input.name) && !input.name.ends_with(".c");
}

} // namespace

llvm::Error measure(Options &options) {
  validate::Request request = options.request;
  request.goal = validate::Goal::Validation;
  for (const frontend::Input &input : options.project.inputs)
    request.sources.push_back(sourceOf(input, isCxx(input)));
  showProgress("building and running the program, to count its loops", options);
  return validate::countRuns(request).moveInto(options.counts);
}

void applyCounts(restructure::Version &version, const Options &options) {
  if (options.counts.empty()) return;
  analysis::Profile &profile = version.context.profile;
  for (const Stmt &stmt : version.program->statements) {
    const bool isBody = stmt.function && stmt.function->body == &stmt;
    const std::optional<double> runs =
        countAt((isBody ? *stmt.children.back() : stmt).span, options);
    if (!runs) continue;
    profile.runs[&stmt] = *runs;
    // All that a macro expands to has the place of its use.
    if (!stmt.isLoop() || !stmt.keyword.exact) continue;
    const std::optional<double> iterations = countAt(stmt.body->span, options);
    if (iterations) profile.counts[&stmt] = {*runs, *iterations};
    if (iterations == 0 && options.plan.weighsCost)
      version.context.barred.emplace(
          &stmt, Obstacle{"too-small",
                          "it did not run in the profile; --cost-model=off rewrites it anyway"});
  }
}

} // namespace pwadvise::tool
