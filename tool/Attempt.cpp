#include "tool/Attempt.h"

#include "report/Describe.h"
#include "tool/Checking.h"
#include "tool/Retargeting.h"
#include "tool/Selection.h"

namespace pwadvise::tool {

std::vector<Recipe> recipesFor(const Options &options) {
  std::vector<Recipe> recipes;
  plan::Options plan = options.plan;
  switch (options.request.goal) {
  case validate::Goal::Validation:
    return {{"", options.rewrites ? std::optional(plan) : std::nullopt}};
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
                             : std::vector{Target::Omp, Target::OmpTarget, Target::Acc}) {
      plan.target = target;
      recipes.push_back({nameOf(target), plan});
    }
  }
  return recipes;
}

llvm::Expected<Attempt> attempt(const Recipe &recipe, const Options &options) {
  if (options.checks) return checkDirectives(options);
  if (options.retargets) return retarget(recipe, options);
  return attempt(recipe, options, options.inputs, [&](restructure::Version &version) {
    return selectLoops(*version.program, options).moveInto(version.loops);
  });
}

llvm::Expected<Attempt> attempt(const Recipe &recipe, const Options &options,
                                const std::vector<frontend::Input> &inputs,
                                llvm::function_ref<llvm::Error(restructure::Version &)> choose) {
  frontend::Parser parser(inputs, recipe.plan ? std::optional(recipe.plan->target) : std::nullopt);
  frontend::Parsed parsed = parser.parse();
  Attempt made{recipe, {.diagnostics = parsed.diagnostics}};
  if (parsed.failed()) {
    made.programs.push_back(std::move(parsed.program));
    return made;
  }

  made.compiles = true;
  made.version =
      std::make_shared<restructure::Version>(std::move(parsed.program), options.plan.patterns);
  if (llvm::Error error = choose(*made.version)) return error;
  made.version->judgeAll();
  if (recipe.plan && options.candidate.empty())
    made.rewriting = restructure::rewrite(made.version, parser, *recipe.plan);
  report::describeLoops(made.report, *made.version, made.rewriting ? &*made.rewriting : nullptr);
  if (made.rewriting) report::describeRegions(made.report, *made.rewriting);
  for (const SourceFile &file : made.version->program->files)
    if (file.isInput)
      made.rewrites.push_back(
          {&file, made.rewriting ? made.rewriting->editsFor(file) : std::vector<Edit>()});
  return made;
}

} // namespace pwadvise::tool
