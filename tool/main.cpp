#include "frontend/Pipeline.h"
#include "report/Json.h"
#include "tool/Blame.h"
#include "tool/Profiling.h"
#include "tool/Progress.h"
#include "tool/Reporting.h"
#include "tool/Serving.h"
#include "tool/Validation.h"
#include "validate/Doctor.h"

#include "llvm/Support/thread.h"

namespace pwadvise::tool {
namespace {

constexpr int DefectFound = 1, BadInput = 2;

/// Validation speaks of the program with its fixes, so it is only what they leave that counts then.
bool hasDefect(const report::Report &report, const Options &options) {
  if (!report.checked) return false;
  return options.validates ? report.checked->errorsLeft > 0U
                           : llvm::is_contained(llvm::map_range(report.diagnostics,
                                                                std::mem_fn(&Diagnostic::severity)),
                                                Severity::Error);
}

int diagnose(const Options &options) {
  const validate::Diagnosis diagnosis = validate::diagnose(options.request);
  llvm::outs() << (options.format == Format::Json
                       ? report::textOf({{"version", 1}, {"doctor", toJson(diagnosis)}})
                       : toText(diagnosis));
  return exitStatus(diagnosis);
}

/// The rest of a project is reported on, but nothing is written on the strength of a part.
llvm::Expected<int> reportBroken(const Attempt &made, const Options &options) {
  if (options.showsDiff)
    if (llvm::Error error = deliver(made.rewrites, options, {})) return error;
  if (llvm::Error error = printReport(made, std::nullopt, options)) return error;
  if (made.compiles && !options.printsSource() &&
      (options.rewrites || options.isInPlace || !options.output.empty() ||
       !options.fixesFile.empty()))
    llvm::errs() << "pwadvise: some input does not compile, so no file was written\n";
  return BadInput;
}

llvm::Expected<int> run(Options &options) {
  if (options.project.inputs.size() > 1)
    options.project.progress = std::bind_front(drawProgress, "compiling");
  if (options.profiles)
    if (llvm::Error error = measure(options)) return error;
  std::vector<Attempt> attempts;
  for (const Recipe &recipe : recipesFor(options)) {
    if (llvm::Error error = attempt(recipe, options).moveInto(attempts.emplace_back()))
      return error;
    if (!attempts.back().isWhole()) return reportBroken(attempts.back(), options);
  }

  std::optional<validate::Outcome> outcome;
  if (options.validates)
    if (llvm::Error error = validateAll(attempts, options).moveInto(outcome)) return error;
  if (outcome)
    if (llvm::Error error = findLoopsAtFault(*outcome, attempts.front(), options)) return error;
  const Attempt *kept = &attempts.front();
  for (const Attempt &made : attempts)
    if (outcome && made.recipe.name == outcome->fastest) kept = &made;

  int status = outcome ? validate::exitStatus(*outcome) : 0;
  bool isWithheld = options.isInPlace && status != 0;
  if (!isWithheld)
    if (llvm::Error error = deliver(kept->rewrites, options, exportsOf(*kept, options)))
      return error;
  if (llvm::Error error = printReport(*kept, outcome, options)) return error;
  if (isWithheld) llvm::errs() << "pwadvise: validation did not pass, so no file was changed\n";
  return status == 0 && hasDefect(kept->report, options) ? DefectFound : status;
}

llvm::Expected<int> run(const std::vector<std::string> &words) {
  llvm::Expected<Options> options = parseOptions(words);
  if (!options) return options.takeError();
  if (options->wasAnswered) return 0;
  if (options->diagnoses) return diagnose(*options);
  return options->serves ? serve(words) : run(*options);
}

} // namespace
} // namespace pwadvise::tool

int main(int argc, char **argv) {
  int status = pwadvise::tool::BadInput;
  llvm::thread(std::optional(pwadvise::frontend::StackBytes), [&] {
    if (llvm::Error error =
            pwadvise::tool::run(std::vector<std::string>(argv, argv + argc)).moveInto(status))
      llvm::errs() << "pwadvise: error: " << toString(std::move(error)) << "\n";
  }).join();
  return status;
}
