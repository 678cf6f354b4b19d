#include "report/Describe.h"
#include "report/Json.h"
#include "report/Text.h"
#include "tool/Output.h"
#include "tool/Selection.h"
#include "validate/Validate.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/thread.h"

namespace pwadvise::tool {
namespace {

constexpr int BadInput = 2;

void print(const report::Report &report, const std::optional<validate::Outcome> &outcome,
           const Options &options) {
  bool isError =
      report.loops.empty() && options.format == Format::Text &&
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
  stream << report::toText(report, isColoured) << (outcome ? validate::toText(*outcome) : "");
}

/// The candidate stands for the input file of the same name, or else for the first.
llvm::Error useCandidate(validate::Request &request, const std::string &candidate) {
  auto text = llvm::MemoryBuffer::getFile(candidate);
  if (!text) return failure("cannot read " + quote(candidate) + ": " + text.getError().message());
  validate::Source *replaced = &request.sources.front();
  for (validate::Source &source : request.sources) {
    source.rewritten.reset();
    if (llvm::sys::path::filename(source.path) == llvm::sys::path::filename(candidate))
      replaced = &source;
  }
  replaced->rewritten = (*text)->getBuffer().str();
  return llvm::Error::success();
}

llvm::Expected<validate::Outcome> validateAll(const std::vector<Rewrite> &rewrites,
                                              const Options &options) {
  validate::Request request = options.request;
  llvm::SmallString<128> directory;
  if (std::error_code error = llvm::sys::fs::current_path(directory))
    return llvm::errorCodeToError(error);
  for (const Rewrite &rewrite : rewrites)
    request.sources.push_back(
        {rewrite.file->path, directory.str().str(), options.inputs.front().flags,
         rewrite.file->isCxx,
         rewrite.edits.empty() ? std::nullopt : std::optional(rewrite.text())});
  if (!options.candidate.empty())
    if (llvm::Error error = useCandidate(request, options.candidate)) return error;
  return options.bundle.empty() ? validate::validate(request)
                                : validate::bundle(request, options.bundle);
}

llvm::Expected<int> run(const Options &options) {
  frontend::Parsed parsed = frontend::parse(
      options.inputs, options.rewrites ? std::optional(options.plan.target) : std::nullopt);
  report::Report report{.diagnostics = parsed.diagnostics};
  if (parsed.failed()) {
    print(report, std::nullopt, options);
    return BadInput;
  }
  llvm::Expected<std::vector<const Stmt *>> loops = selectLoops(*parsed.program, options);
  if (!loops) return loops.takeError();

  auto version =
      std::make_shared<restructure::Version>(std::move(parsed.program), options.plan.patterns);
  version->loops = *loops;
  version->judgeAll();
  std::optional<restructure::Rewriting> rewriting;
  if (options.rewrites && options.candidate.empty())
    rewriting = restructure::rewrite(version, options.inputs, options.plan);
  report::describeLoops(report, *version, rewriting ? &*rewriting : nullptr);
  if (rewriting) report::describeRegions(report, *rewriting);

  std::vector<Rewrite> rewrites;
  for (const SourceFile &file : version->program->files)
    if (file.isInput)
      rewrites.push_back({&file, rewriting ? rewriting->editsFor(file) : std::vector<Edit>()});

  std::optional<validate::Outcome> outcome;
  if (options.validates)
    if (llvm::Error error = validateAll(rewrites, options).moveInto(outcome)) return error;

  int status = outcome ? validate::exitStatus(*outcome) : 0;
  bool isWithheld = options.isInPlace && status != 0;
  if (!isWithheld)
    if (llvm::Error error = deliver(rewrites, options)) return error;
  print(report, outcome, options);
  if (isWithheld) llvm::errs() << "pwadvise: validation did not pass, so no file was changed\n";
  return status;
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
