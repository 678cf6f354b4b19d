#include "tool/Validation.h"

#include "instrument/Instrument.h"
#include "validate/Validate.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

namespace pwadvise::tool {
namespace {

/// The candidate stands for the input file of the same name, or else for the first.
llvm::Error useCandidate(validate::Request &request, const std::string &candidate) {
  auto text = llvm::MemoryBuffer::getFile(candidate);
  if (!text) return failure("cannot read " + quote(candidate) + ": " + text.getError().message());
  size_t replaced = 0;
  for (auto [number, source] : llvm::enumerate(request.sources))
    if (llvm::sys::path::filename(source.path) == llvm::sys::path::filename(candidate))
      replaced = number;
  request.variants.front().texts[replaced] = (*text)->getBuffer().str();
  return llvm::Error::success();
}

validate::Variant variantOf(const Attempt &made) {
  validate::Variant variant{made.recipe.name, made.recipe.plan.value().target};
  for (const Rewrite &rewrite : made.rewrites)
    variant.texts.push_back(rewrite.edits.empty() && !made.report.checked
                                ? std::nullopt
                                : std::optional(rewrite.text()));
  return variant;
}

/// Text that does not parse gets no regions. The compiler will say what is wrong with it.
void addChecks(validate::Variant &variant, const Attempt &made, const Options &options) {
  variant.raceTexts = variant.fenceTexts = variant.texts;
  frontend::Parser parser(options.inputs, variant.target);
  std::shared_ptr<restructure::Version> original = made.version;
  if (!original) {
    frontend::Parsed parsed = parser.parse();
    if (parsed.failed()) return;
    original =
        std::make_shared<restructure::Version>(std::move(parsed.program), options.plan.patterns);
    original->loops = loopsOf(*original->program);
    original->judgeAll();
  }
  for (auto [rewrite, text] : llvm::zip(made.rewrites, variant.texts))
    if (text) parser.replace(rewrite.file->name, *text);
  if (frontend::Parsed parsed = parser.parse(); !parsed.failed())
    instrument::addChecks(variant, *original, std::move(parsed.program),
                          options.plan.patterns.keepsFloatingPointOrder);
}

} // namespace

void showProgress(const std::string &step, const Options &options) {
  // Beside a diff, standard error holds the report, which must stay valid JSON.
  if (options.format == Format::Text || !options.printsSource())
    llvm::errs() << "pwadvise: " << step << "\n";
}

llvm::Expected<validate::Outcome> validateAll(const std::vector<Attempt> &attempts,
                                              const Options &options) {
  validate::Request request = options.request;
  request.testsOwnDirectives = options.checks;
  request.isPort = options.retargets;
  llvm::SmallString<128> directory;
  if (std::error_code error = llvm::sys::fs::current_path(directory))
    return llvm::errorCodeToError(error);
  for (const Rewrite &rewrite : attempts.front().rewrites) {
    const frontend::Input &input =
        *std::ranges::find(options.inputs, rewrite.file->name, &frontend::Input::name);
    request.sources.push_back({rewrite.file->path,
                               input.directory.empty() ? directory.str().str() : input.directory,
                               input.flags, rewrite.file->isCxx});
    // The directives under test must not be part of what they are compared with.
    if (options.checks)
      std::erase_if(request.sources.back().flags, [](llvm::StringRef flag) {
        return flag.starts_with("-fopenmp") || flag.starts_with("-fopenacc");
      });
  }
  for (const Attempt &made : attempts) {
    validate::Variant variant = variantOf(made);
    if (llvm::none_of(request.variants, [&](const validate::Variant &known) {
          return known.target == variant.target && known.texts == variant.texts;
        }))
      request.variants.push_back(std::move(variant));
  }
  if (!options.candidate.empty())
    if (llvm::Error error = useCandidate(request, options.candidate)) return error;
  if (request.goal == validate::Goal::Validation)
    addChecks(request.variants.front(), attempts.front(), options);

  auto progress = [&](const std::string &step) { showProgress(step, options); };
  return options.bundle.empty() ? validate::validate(request, progress)
                                : validate::bundle(request, options.bundle, progress);
}

} // namespace pwadvise::tool
