#include "tool/Attempt.h"

#include "report/Describe.h"
#include "tool/Barring.h"
#include "tool/Checking.h"
#include "tool/Compiling.h"
#include "tool/Profiling.h"
#include "tool/Progress.h"
#include "tool/Retargeting.h"
#include "tool/Selection.h"
#include "validate/Validate.h"

namespace pwadvise::tool {
namespace {

void judge(restructure::Version &version, const frontend::Project &project) {
  for (auto [at, loop] : llvm::enumerate(version.loops)) {
    version.verdictOn(*loop);
    if (project.progress)
      drawProgress("analysing", at + 1, version.loops.size(), loop->keyword.file->name);
  }
  version.judgeAll();
}

void addRewriting(Attempt &made, frontend::Parser &parser) {
  made.rewriting = restructure::rewrite(made.version, parser, made.recipe.plan.value());
  for (Rewrite &rewrite : made.rewrites) {
    rewrite.edits = made.rewriting->editsFor(*rewrite.file);
    const cuda::Companion *companion = made.rewriting->companionOf(*rewrite.file);
    rewrite.companion = companion ? std::optional(*companion) : std::nullopt;
  }
}

/// A header may be included inside a class, or where its includer has macros with the names of
/// ours.
std::optional<std::string> errorAfterEditingHeaders(const Attempt &made,
                                                    const frontend::Project &project) {
  if (made.recipe.plan.value().target == Target::Cuda ||
      llvm::none_of(made.rewrites, [](const Rewrite &each) {
        return each.file->isIncluded && !each.edits.empty();
      }))
    return std::nullopt;
  const Dialect dialect =
      isOpenAcc(made.recipe.plan.value().target) ? Dialect::OpenAcc : Dialect::OpenMp;
  const frontend::Parsed parsed = frontend::Parser(edited(project, made.rewrites), dialect).parse();
  for (const Diagnostic &each : parsed.diagnostics)
    if (each.severity == Severity::Error)
      return (each.span.file ? each.span.file->name + ": " : "") + each.message;
  return std::nullopt;
}

llvm::Expected<Attempt> unfiltered(const Recipe &recipe, const Options &options) {
  if (options.checks) return checkDirectives(options);
  if (options.retargets) return retarget(recipe, options);
  return attempt(recipe, options, options.project, [&](restructure::Version &version) {
    return selectLoops(*version.program, options).moveInto(version.loops);
  });
}

} // namespace

std::vector<Edit> Attempt::edits() const {
  std::vector<Edit> all;
  for (const Rewrite &rewrite : rewrites) llvm::append_range(all, rewrite.edits);
  return all;
}

Attempt attemptOn(const frontend::Parsed &parsed, const frontend::Project &project) {
  Attempt made{.report = {.diagnostics = parsed.diagnostics}, .compiles = !parsed.isEmpty()};
  report::Coverage &coverage = made.report.coverage;
  for (const SourceFile &file : parsed.program->files) {
    if (file.isOwn()) made.rewrites.push_back({&file});
    coverage.sources += file.isInput;
    coverage.headers += file.isOwnHeader;
  }
  coverage.broken = parsed.brokenInputs;
  coverage.others = project.others.size();
  return made;
}

std::vector<Recipe> recipesFor(const Options &options) {
  std::vector<Recipe> recipes;
  plan::Options plan = options.plan;
  switch (options.request.goal) {
  case validate::Goal::Validation:
    // A page shows the diff, if need be for the default model.
    return {{"", options.rewrites || (options.format == Format::Html && !options.summarises)
                     ? std::optional(plan)
                     : std::nullopt}};
  case validate::Goal::Tuning:
    for (const plan::Tuning &tuning : plan::Tunings) {
      plan.tuning = &tuning;
      recipes.push_back({"--tune=" + std::string(tuning.name), plan});
    }
    plan.tuning = nullptr;
    recipes.push_back({std::string("--tune=") + Untuned, plan});
    break;
  case validate::Goal::Benchmark:
    for (Target target : options.rewrites
                             ? std::vector{plan.target}
                             : std::vector{Target::Omp, Target::OmpTarget, Target::Acc})
      recipes.push_back({nameOf(target), options.planFor(target)});
    // The emulator's times would say nothing.
    if (!options.rewrites && validate::buildsCudaForGpu(options.request, !options.bundle.empty()))
      recipes.push_back({nameOf(Target::Cuda), options.planFor(Target::Cuda)});
  }
  return recipes;
}

llvm::Expected<Attempt> attempt(const Recipe &recipe, const Options &options) {
  llvm::Expected<Attempt> made = unfiltered(recipe, options);
  if (made) report::keepWanted(made->report.diagnostics, options.shown);
  return made;
}

llvm::Expected<Attempt> attempt(const Recipe &recipe, const Options &options,
                                const frontend::Project &project,
                                llvm::function_ref<llvm::Error(restructure::Version &)> choose) {
  frontend::Parser parser(project, recipe.plan ? std::optional(recipe.plan->target) : std::nullopt);
  frontend::Parsed parsed = parser.parse();
  Attempt made = attemptOn(parsed, project);
  made.recipe = recipe;
  if (!made.compiles) {
    made.programs.push_back(std::move(parsed.program));
    return made;
  }

  made.version =
      std::make_shared<restructure::Version>(std::move(parsed.program), options.plan.patterns);
  restructure::Version &version = *made.version;
  // What was asked for may be in a file that does not compile, which is the thing to tell.
  if (llvm::Error error = choose(version)) {
    if (made.isWhole()) return error;
    consumeError(std::move(error));
  }
  applyCounts(version, options);
  judge(version, project);
  if (recipe.plan && options.candidate.empty()) {
    barSuppressed(version);
    barSharedHeaders(version, options);
    do addRewriting(made, parser);
    while (barUncompilable(made, project));
    if (auto error = made.isWhole() ? errorAfterEditingHeaders(made, project) : std::nullopt) {
      barHeaders(version, {.id = "shared-header",
                           .message = "it is in a header, and with the headers changed a file that "
                                      "includes one would not compile",
                           .notes = {{{}, *error}},
                           .advice = "move the function to a source file"});
      addRewriting(made, parser);
    }
  }
  report::describeLoops(made.report, version, made.rewriting ? &*made.rewriting : nullptr);
  if (made.rewriting) report::describeRegions(made.report, *made.rewriting);
  if (options.ranksLoops()) report::rankLoops(made.report, version, options.plan.machine);
  return made;
}

} // namespace pwadvise::tool
