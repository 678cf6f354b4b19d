#include "tool/Validation.h"

#include "frontend/Files.h"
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
  if (request.variants.front().target != Target::Cuda) return llvm::Error::success();

  llvm::SmallString<128> beside(candidate);
  llvm::sys::path::replace_extension(beside, "cu");
  auto kernels = llvm::MemoryBuffer::getFile(beside);
  if (!kernels)
    return failure("cannot read " + quote(beside.str()) +
                   ", the candidate's kernels: " + kernels.getError().message());
  request.variants.front().kernels = {{llvm::sys::path::filename(beside).str(),
                                       (*kernels)->getBuffer().str(),
                                       validate::macroFlagsOf(request.sources[replaced])}};
  return llvm::Error::success();
}

const Rewrite *rewriteOf(const std::string &path, const Attempt &made) {
  auto found =
      llvm::find_if(made.rewrites, [&](const Rewrite &each) { return each.file->path == path; });
  return found == made.rewrites.end() ? nullptr : &*found;
}

/// The inputs, and then the headers that some attempt changes.
std::vector<validate::Source> sourcesOf(const std::vector<Attempt> &attempts,
                                        const Options &options) {
  std::vector<validate::Source> sources;
  for (const frontend::Input &input : options.project.inputs) {
    const SourceFile &file = *rewriteOf(frontend::realPathOf(input.name), attempts.front())->file;
    sources.push_back(sourceOf(input, file.isCxx));
    sources.back().isIncluded = file.isIncluded;
    // The directives under test must not be part of what they are compared with.
    std::erase_if(sources.back().flags, [&](llvm::StringRef flag) {
      return options.checks && (flag.starts_with("-fopenmp") || flag.starts_with("-fopenacc"));
    });
  }
  const std::string candidate = llvm::sys::path::filename(options.candidate).str();
  for (const Attempt &made : attempts)
    for (const Rewrite &rewrite : made.rewrites)
      if (const std::string &path = rewrite.file->path;
          (!rewrite.edits.empty() || llvm::sys::path::filename(path) == candidate) &&
          std::ranges::find(sources, path, &validate::Source::path) == sources.end())
        sources.push_back({.path = path, .isIncluded = true, .isHeader = true});
  return sources;
}

validate::Variant variantOf(const Attempt &made, const std::vector<validate::Source> &sources) {
  validate::Variant variant{made.recipe.name, made.recipe.plan.value().target};
  for (const validate::Source &source : sources) {
    const Rewrite *rewrite = rewriteOf(source.path, made);
    variant.texts.push_back(rewrite && (!rewrite->edits.empty() || made.report.checked)
                                ? std::optional(rewrite->text())
                                : std::nullopt);
    if (rewrite && rewrite->companion)
      variant.kernels.push_back(
          {rewrite->companion->name, rewrite->companion->text, rewrite->companion->flags});
  }
  return variant;
}

/// Text that does not parse gets no regions. The compiler will say what is wrong with it.
void addChecks(validate::Request &request, const Attempt &made, const Options &options) {
  validate::Variant &variant = request.variants.front();
  variant.raceTexts = variant.fenceTexts = variant.texts;
  frontend::Parser parser(options.project, variant.target);
  std::shared_ptr<restructure::Version> original = made.version;
  if (!original) {
    frontend::Parsed parsed = parser.parse();
    if (parsed.failed()) return;
    original =
        std::make_shared<restructure::Version>(std::move(parsed.program), options.plan.patterns);
    original->loops = loopsOf(*original->program);
    original->judgeAll();
  }
  frontend::Texts texts;
  for (auto [source, text] : llvm::zip(request.sources, variant.texts))
    if (text) texts[source.path] = *text;
  if (frontend::Parsed parsed = parser.parse(texts); !parsed.failed())
    instrument::addChecks(variant, request.sources, *original, std::move(parsed.program),
                          options.plan.patterns.keepsFloatingPointOrder);
}

} // namespace

validate::Source sourceOf(const frontend::Input &input, bool isCxx) {
  validate::Source source{frontend::realPathOf(input.name),
                          input.directory.empty() ? frontend::realPathOf(".") : input.directory,
                          input.flags, isCxx};
  // The headers of a source that is a link are beside the link.
  if (llvm::sys::fs::is_symlink_file(input.name))
    source.flags.insert(source.flags.begin(),
                        "-iquote" + frontend::realPathOf(llvm::sys::path::parent_path(input.name)));
  return source;
}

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
  request.sources = sourcesOf(attempts, options);
  for (const Attempt &made : attempts) {
    validate::Variant variant = variantOf(made, request.sources);
    if (llvm::none_of(request.variants, [&](const validate::Variant &known) {
          return known.target == variant.target && known.texts == variant.texts &&
                 known.kernels == variant.kernels;
        }))
      request.variants.push_back(std::move(variant));
  }
  if (!options.candidate.empty())
    if (llvm::Error error = useCandidate(request, options.candidate)) return error;
  if (request.goal == validate::Goal::Validation) addChecks(request, attempts.front(), options);

  auto progress = [&](const std::string &step) { showProgress(step, options); };
  return options.bundle.empty() ? validate::validate(request, progress)
                                : validate::bundle(request, options.bundle, progress);
}

} // namespace pwadvise::tool
