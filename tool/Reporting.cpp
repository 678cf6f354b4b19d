#include "tool/Reporting.h"

#include "frontend/Files.h"
#include "report/Fixes.h"
#include "report/Html.h"
#include "report/Json.h"
#include "report/Overview.h"
#include "report/Sarif.h"
#include "report/Text.h"
#include "tool/Configuration.h"
#include "tool/Help.h"

#include "llvm/Support/Path.h"

namespace pwadvise::tool {
namespace {

using Outcome = std::optional<validate::Outcome>;

std::vector<Diagnostic> firstErrorsOf(const report::Report &report) {
  std::vector<Diagnostic> errors;
  std::set<const SourceFile *> files;
  for (const Diagnostic &each : report.diagnostics)
    if (each.severity == Severity::Error &&
        (!each.span.file || files.insert(each.span.file).second))
      errors.push_back(each);
  return errors;
}

std::string asText(const Attempt &made, const Outcome &outcome, const Options &options,
                   bool isColoured) {
  std::string text;
  if (options.summarises && made.compiles)
    text = report::toText(firstErrorsOf(made.report), isColoured) + toSummaryText(made.report);
  else if (!outcome || options.request.goal != validate::Goal::Benchmark)
    text = report::toText(made.report, isColoured);
  return outcome ? text + validate::toText(*outcome) : text;
}

std::string asJson(const report::Report &report, const Outcome &outcome, const Options &options) {
  nlohmann::ordered_json json = report::toJson(report);
  if (options.summarises) json["summary"] = report::toSummaryJson(report);
  if (outcome) json["validation"] = validate::toJson(*outcome);
  return report::textOf(json);
}

std::string asSarif(const report::Report &report, const Outcome &outcome) {
  // Code scanning wants paths from the top of the repository.
  const std::string root = folderWith(".git", ".").value_or(frontend::realPathOf("."));
  nlohmann::ordered_json log = report::toSarif(report, root, version());
  if (outcome) log["runs"][0]["properties"]["validation"] = validate::toJson(*outcome);
  return report::textOf(log);
}

std::vector<report::Bar> timesOf(const validate::Outcome &outcome) {
  std::vector<report::Bar> bars;
  for (const validate::Standing &standing : outcome.standings)
    if (standing.timing)
      bars.push_back({standing.name, standing.timing->own.value_or(standing.timing->whole)});
  if (!bars.empty() || !outcome.times) return bars;
  return {{"original", outcome.times->originalSeconds},
          {"rewritten", outcome.times->rewrittenSeconds}};
}

std::string asHtml(const Attempt &made, const Outcome &outcome, const Options &options) {
  const std::vector<frontend::Input> &inputs = options.project.inputs;
  report::Extras extras{inputs.size() == 1 ? inputs.front().name
                                           : llvm::sys::path::filename(options.root).str()};
  for (const Rewrite &rewrite : made.rewrites) extras.diff += rewrite.diff();
  if (outcome) {
    extras.validation = validate::toText(*outcome);
    extras.isValid = validate::exitStatus(*outcome) == 0;
    extras.times = timesOf(*outcome);
  }
  return report::toHtml(made.report, extras);
}

} // namespace

llvm::Error printReport(const Attempt &made, const Outcome &outcome, const Options &options) {
  const bool isAside = options.printsSource() || (!made.compiles && options.format == Format::Text);
  const bool isColoured = options.colour == Colour::Always ||
                          (options.colour == Colour::Auto && !std::getenv("NO_COLOR") &&
                           (isAside ? llvm::errs() : llvm::outs()).has_colors());
  std::string text;
  switch (options.format) {
  case Format::Text: text = asText(made, outcome, options, isColoured); break;
  case Format::Json: text = asJson(made.report, outcome, options); break;
  case Format::Sarif: text = asSarif(made.report, outcome); break;
  case Format::Html: text = asHtml(made, outcome, options);
  }
  if (!isAside) return print(text);
  llvm::errs() << text;
  return llvm::Error::success();
}

Files exportsOf(const Attempt &made, const Options &options) {
  if (options.fixesFile.empty()) return {};
  const std::vector<Edit> edits = options.rewrites || options.checks
                                      ? made.edits()
                                      : check::compatibleFixesOf(made.report.diagnostics);
  return {{options.fixesFile,
           report::toFixesYaml(made.report, edits,
                               frontend::realPathOf(options.project.inputs.front().name))}};
}

} // namespace pwadvise::tool
