#include "frontend/Frontend.h"

#include "frontend/Annotations.h"
#include "frontend/Files.h"
#include "frontend/Library.h"
#include "frontend/Pipeline.h"
#include "frontend/Unit.h"
#include "frontend/Unread.h"

#include "clang/Basic/Version.h"
#include "llvm/ADT/STLExtras.h"

namespace pwadvise::frontend {
namespace {

/// No more syntax trees are kept once they take this much. One with <iostream> takes 20 MB.
constexpr size_t MostKeptBytes = 100 << 20;

const char *macroOf(Target target) { return isOpenAcc(target) ? "_OPENACC" : "_OPENMP"; }

void warnOfSwitchedCode(Parsed &parsed, Target target) {
  for (const SourceFile &file : parsed.program->files)
    for (const PreprocessorLine &line : file.preprocessorLines)
      if (line.kind == PreprocessorLine::Kind::Conditional &&
          llvm::is_contained(line.words, macroOf(target)) &&
          !file.lineAt(line.span.begin).ends_with("/* pwadvise: support */"))
        parsed.diagnostics.push_back(
            {"model-macro", Severity::Warning, line.span,
             "building the rewritten program defines " + quote(macroOf(target)) +
                 ", which changes the code here; it was analysed with the macro defined"});
}

/// When it builds for a GPU, Clang's math.h declares CUDA's own functions too.
void warnOfCudaNames(Parsed &parsed) {
  auto check = [&](const std::string &name, Span span) {
    if (span.file && span.file->isInput && !span.file->isCxx && isCudaMathName(name))
      parsed.diagnostics.push_back({"name-clash", Severity::Warning, span,
                                    "when Clang builds for a GPU, <math.h> declares its own " +
                                        quote(name) + "; rename this one if the two clash"});
  };
  for (const Function &function : parsed.program->functions) check(function.name, function.span);
  for (const Variable &variable : parsed.program->variables)
    if (!variable.function && !variable.isLocal()) check(variable.name, variable.span);
}

/// `#pragma omp threadprivate(a, b)` gives each thread its own `a` and `b`.
void applyThreadPrivate(Program &program) {
  for (const SourceFile &file : program.files)
    for (const PreprocessorLine &line : file.preprocessorLines)
      if (line.kind == PreprocessorLine::Kind::Pragma &&
          llvm::is_contained(line.words, "threadprivate"))
        for (Variable &variable : program.variables)
          if (!variable.isLocal() && llvm::is_contained(line.words, variable.identifier()))
            variable.storage = Variable::Storage::ThreadLocal;
}

void claimHeaders(Program &program, const Project &project) {
  for (SourceFile &file : program.files) {
    file.isOwnHeader = file.isIncluded && !file.isInput && !file.isSystem && project.ownsHeader &&
                       project.ownsHeader(file.path);
    if (file.isOwnHeader) file.name = nameFromHere(file.path);
  }
}

/// A header gives the same errors in each file that includes it.
void dropRepeats(std::vector<Diagnostic> &diagnostics) {
  std::set<std::tuple<const SourceFile *, unsigned, std::string>> seen;
  std::erase_if(diagnostics, [&](const Diagnostic &each) {
    return !seen.emplace(each.span.file, each.span.begin, each.message).second;
  });
}

} // namespace

bool Parsed::isEmpty() const {
  return llvm::none_of(program->files, std::mem_fn(&SourceFile::isInput));
}

Parser::Parser(Project given, std::optional<Target> target)
    : project(std::move(given)), target(target) {
  for (const Input &input : project.inputs) {
    jobs.push_back({&input, &input.flags});
    for (const Flags &flags : input.otherFlags) jobs.push_back({&input, &flags});
  }
}

Parser::Parser(Project project, Dialect dialect)
    : Parser(std::move(project), dialect == Dialect::OpenMp ? Target::Omp : Target::Acc) {
  this->dialect = dialect;
}

Parser::~Parser() = default;

Parsed Parser::parse(const Texts &edited) {
  Texts texts = edited;
  texts.insert(project.texts.begin(), project.texts.end());
  Parsed parsed{std::make_unique<Program>()};
  Program &program = *parsed.program;
  program.isPartial = !project.others.empty();
  Linkage linkage(program);

  auto compile = [&](size_t at) {
    Job &job = jobs[at];
    if (job.unit && !job.unit->isCurrent(texts)) job.unit.reset();
    if (!job.unit && (!job.isBroken || edited.empty()))
      job.unit = std::make_unique<Unit>(*job.input, *job.flags, texts, target, dialect);
  };
  size_t keptBytes = 0;
  std::set<std::pair<const Input *, uint64_t>> added;
  std::set<const Input *> broken;
  auto add = [&](size_t at) {
    Job &job = jobs[at];
    if (project.progress) project.progress(at + 1, jobs.size(), job.input->name);
    if (edited.empty()) job.isBroken = job.unit->failed();
    program.isPartial |= job.isBroken;
    if (!job.unit) return;
    if (job.unit->failed()) broken.insert(job.input);
    // A library that is built both static and shared is the same code twice.
    if (job.unit->failed() || added.emplace(job.input, job.unit->hash()).second)
      job.unit->addTo(parsed, linkage);
    // Only a rewrite parses again, and only when some file has changed.
    if (!target || dialect || jobs.size() == 1 || job.unit->failed() || keptBytes > MostKeptBytes)
      job.unit.reset();
    if (job.unit) keptBytes += job.unit->shrink();
  };
  runPipeline(jobs.size(), project.jobs, compile, add);

  parsed.brokenInputs = broken.size();
  std::set<std::string> unread;
  // One unit alone has no uses of another's definitions.
  if (jobs.size() > 1) {
    for (const std::string &path : project.others) addNamesDefinedIn(path, unread);
    for (const Job &job : jobs)
      if (job.isBroken) addNamesDefinedIn(job.input->name, unread);
  }
  linkage.finish(unread);
  claimHeaders(program, project);
  applyThreadPrivate(program);
  llvm::append_range(parsed.diagnostics, readAnnotations(program));
  if (target && target != Target::Cuda && !dialect) warnOfSwitchedCode(parsed, *target);
  if (target == Target::OmpTarget) warnOfCudaNames(parsed);
  dropRepeats(parsed.diagnostics);
  return parsed;
}

std::string clangVersion() { return CLANG_VERSION_STRING; }

} // namespace pwadvise::frontend
