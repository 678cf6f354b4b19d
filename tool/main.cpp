#include "report/Json.h"
#include "report/Text.h"
#include "tool/Blame.h"
#include "tool/Validation.h"
#include "validate/Doctor.h"

#include "llvm/Support/thread.h"

namespace pwadvise::tool {
namespace {

constexpr int DefectFound = 1, BadInput = 2;

void print(const report::Report &report, const std::optional<validate::Outcome> &outcome,
           const Options &options) {
  bool isError =
      report.loops.empty() && !report.checked && options.format == Format::Text &&
      llvm::any_of(report.diagnostics, [](auto &each) { return each.severity == Severity::Error; });
  llvm::raw_ostream &stream = options.printsSource() || isError ? llvm::errs() : llvm::outs();
  if (options.format == Format::Json) {
    nlohmann::ordered_json json = report::toJson(report);
    if (outcome) json["validation"] = validate::toJson(*outcome);
    stream << report::textOf(json);
    return;
  }
  bool isColoured =
      options.colour == Colour::Always ||
      (options.colour == Colour::Auto && stream.has_colors() && !std::getenv("NO_COLOR"));
  if (!outcome || options.request.goal != validate::Goal::Benchmark)
    stream << report::toText(report, isColoured);
  if (outcome) stream << validate::toText(*outcome);
}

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

llvm::Expected<int> run(const Options &options) {
  if (options.diagnoses) return diagnose(options);
  std::vector<Attempt> attempts;
  for (const Recipe &recipe : recipesFor(options)) {
    if (llvm::Error error = attempt(recipe, options).moveInto(attempts.emplace_back()))
      return error;
    if (attempts.back().compiles) continue;
    print(attempts.back().report, std::nullopt, options);
    return BadInput;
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
    if (llvm::Error error = deliver(kept->rewrites, options)) return error;
  print(kept->report, outcome, options);
  if (isWithheld) llvm::errs() << "pwadvise: validation did not pass, so no file was changed\n";
  return status == 0 && hasDefect(kept->report, options) ? DefectFound : status;
}

int run(int argc, char **argv) {
  llvm::Expected<Options> options = parseOptions(argc, argv);
  if (options && options->wasAnswered) return 0;
  llvm::Expected<int> status = options ? run(*options) : options.takeError();
  if (status) return *status;
  llvm::errs() << "pwadvise: error: " << toString(status.takeError()) << "\n";
  return BadInput;
}

} // namespace
} // namespace pwadvise::tool

int main(int argc, char **argv) {
  // Generated code has expressions that are thousands of operators deep.
  constexpr unsigned StackBytes = 1 << 29;
  int status = 0;
  llvm::thread(std::optional(StackBytes), [&] { status = pwadvise::tool::run(argc, argv); }).join();
  return status;
}
