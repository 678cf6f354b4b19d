#include "frontend/Frontend.h"

#include "frontend/Annotations.h"
#include "frontend/Library.h"
#include "frontend/Unit.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Tooling/ArgumentsAdjusters.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace pwadvise::frontend {
namespace {

/// No more syntax trees are kept once they take this much. One with <iostream> takes 20 MB.
constexpr size_t MostKeptBytes = 100 << 20;

/// The state that the translation units of one program build up.
struct Session {
  const std::vector<Input> &inputs;
  std::optional<Dialect> dialect;
  Parsed parsed{std::make_unique<Program>()};
  Linkage linkage;
};

/// Keeps the compiler's errors, each with its notes.
class ErrorCollector : public clang::DiagnosticConsumer {
public:
  explicit ErrorCollector(Parsed &parsed) : parsed(parsed) {}

  void BeginSourceFile(const clang::LangOptions &options, const clang::Preprocessor *) override {
    language = options;
  }

  void HandleDiagnostic(clang::DiagnosticsEngine::Level level,
                        const clang::Diagnostic &info) override {
    DiagnosticConsumer::HandleDiagnostic(level, info);
    bool isNote = level == clang::DiagnosticsEngine::Note;
    if (!isNote) keepsNotes = level >= clang::DiagnosticsEngine::Error;
    if (!keepsNotes) return;

    llvm::SmallString<128> message;
    info.FormatDiagnostic(message);
    Span span;
    if (info.hasSourceManager())
      span =
          Locations(*parsed.program, info.getSourceManager(), language).spanOf(info.getLocation());
    if (isNote)
      parsed.diagnostics.back().notes.push_back({span, message.str().str()});
    else
      parsed.diagnostics.push_back({"compile-error", Severity::Error, span, message.str().str()});
  }

private:
  Parsed &parsed;
  clang::LangOptions language;
  bool keepsNotes = false;
};

class LoweringAction : public clang::ASTFrontendAction {
public:
  LoweringAction(Session &session, const Input &input, std::unique_ptr<Unit> &unit)
      : session(session), input(input), unit(unit) {}

  bool BeginInvocation(clang::CompilerInstance &compiler) override {
    for (const Input &each : session.inputs)
      if (each.text)
        compiler.getPreprocessorOpts().addRemappedFile(
            each.name, llvm::MemoryBuffer::getMemBufferCopy(*each.text, each.name).release());
    return true;
  }

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                        llvm::StringRef) override {
    compiler.getDiagnosticOpts().ShowCarets = false; // Or Clang prints a count of errors.
    locations.emplace(*session.parsed.program, compiler.getSourceManager(), compiler.getLangOpts());
    addMainFile(*locations, input);
    logPreprocessing(compiler.getPreprocessor(), *locations, log);
    if (session.dialect)
      readDirectives(*session.dialect, compiler.getPreprocessor(), *locations,
                     *session.parsed.program, markers);
    return std::make_unique<clang::ASTConsumer>();
  }

  void EndSourceFileAction() override {
    clang::CompilerInstance &compiler = getCompilerInstance();
    if (compiler.getDiagnostics().hasErrorOccurred()) return;
    Lowering(*session.parsed.program, session.linkage, *locations, compiler.getASTContext(),
             session.dialect ? &markers : nullptr)
        .lowerTranslationUnit();
    // What reads a precompiled header or a module ends with the compiler.
    if (!compiler.getASTContext().getExternalSource() && !session.dialect)
      unit = std::make_unique<Unit>(compiler, std::move(log));
  }

private:
  Session &session;
  const Input &input;
  std::unique_ptr<Unit> &unit;
  std::optional<Locations> locations;
  PreprocessorLog log;
  Markers markers;
};

constexpr const char *ShimFolder = "/pwadvise-include";

/// Clang's omp.h uses directives of its own if `_OPENMP` is defined, and they are not parsed here.
constexpr const char *OmpShim = R"(
#pragma push_macro("_OPENMP")
#undef _OPENMP
#include_next <omp.h>
#pragma pop_macro("_OPENMP")
)";

llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> filesWithShims() {
  auto shims = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
  auto files =
      llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(llvm::vfs::getRealFileSystem());
  files->pushOverlay(shims);
  shims->addFile(std::string(ShimFolder) + "/omp.h", 0, llvm::MemoryBuffer::getMemBuffer(OmpShim));
  return files;
}

const char *macroOf(Target target) { return isOpenAcc(target) ? "_OPENACC" : "_OPENMP"; }

std::vector<std::string> commandFor(const Input &input, std::optional<Target> target) {
  // GCC 12 only warns of these four, and old scientific C is full of them.
  std::vector<std::string> command = {"clang",
                                      "-resource-dir",
                                      CLANG_RESOURCE_DIRECTORY,
                                      "-Wno-implicit-function-declaration",
                                      "-Wno-implicit-int",
                                      "-Wno-int-conversion",
                                      "-Wno-incompatible-function-pointer-types"};
  // Directives are read as text, so the compiler must not turn them into nodes of its own.
  bool hadOpenMp = false;
  for (llvm::StringRef flag : input.flags) {
    hadOpenMp |= flag == "-fopenmp";
    if (!flag.starts_with("-fopenmp") && !flag.starts_with("-fopenacc") &&
        !flag.starts_with("-foffload") && !flag.starts_with("--offload"))
      command.push_back(flag.str());
  }
  if (hadOpenMp || (target && !isOpenAcc(*target))) command.emplace_back("-D_OPENMP=202011");
  if (target && isOpenAcc(*target)) command.emplace_back("-D_OPENACC=201711");
  command.insert(command.end(), {"-isystem", ShimFolder, "-idirafter", GCC_INCLUDE_DIRECTORY, "-w",
                                 "-fsyntax-only", input.name});

  using namespace clang::tooling;
  return combineAdjusters(getClangStripOutputAdjuster(),
                          getClangStripDependencyFileAdjuster())(command, input.name);
}

/// Adds `input` to the session's program. Returns its unit, if that can be used again.
std::unique_ptr<Unit> compile(Session &session, const Input &input, std::optional<Target> target,
                              clang::FileManager &files) {
  std::unique_ptr<Unit> unit;
  ErrorCollector errors(session.parsed);
  clang::tooling::ToolInvocation invocation(
      commandFor(input, target), std::make_unique<LoweringAction>(session, input, unit), &files);
  invocation.setDiagnosticConsumer(&errors);
  if (!invocation.run() && !session.parsed.failed())
    session.parsed.diagnostics.push_back(
        {"compile-error", Severity::Error, {}, quote(input.name) + " could not be compiled"});
  return session.parsed.failed() ? nullptr : std::move(unit);
}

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

} // namespace

bool Parsed::failed() const {
  return llvm::any_of(diagnostics, [](auto &each) { return each.severity == Severity::Error; });
}

Parser::Parser(std::vector<Input> inputs, std::optional<Target> target)
    : inputs(std::move(inputs)), target(target), units(this->inputs.size()) {}

Parser::Parser(std::vector<Input> inputs, Dialect dialect)
    : Parser(std::move(inputs), dialect == Dialect::OpenMp ? Target::Omp : Target::Acc) {
  this->dialect = dialect;
}

Parser::~Parser() = default;

void Parser::replace(const std::string &name, const std::string &text) {
  for (Input &input : inputs)
    if (input.name == name) input.text = text;
}

Parsed Parser::parse() {
  size_t keptBytes = 0;
  for (std::unique_ptr<Unit> &unit : units) {
    if (unit && !unit->isCurrent(inputs)) unit.reset();
    if (unit) keptBytes += unit->bytes();
  }
  Session session{inputs, dialect};
  auto files =
      llvm::makeIntrusiveRefCnt<clang::FileManager>(clang::FileSystemOptions(), filesWithShims());
  for (auto [input, unit] : llvm::zip(inputs, units)) {
    if (unit) {
      unit->addTo(*session.parsed.program, session.linkage, input);
      continue;
    }
    unit = compile(session, input, target, *files);
    // Only a rewrite parses again, and only when some input has changed.
    if (!target || inputs.size() == 1 || keptBytes > MostKeptBytes) unit.reset();
    if (unit) keptBytes += unit->bytes();
  }
  for (SourceFile &file : session.parsed.program->files)
    for (const SourceFile &other : session.parsed.program->files)
      if (file.isInput && !other.isInput) file.headers.push_back(&other);
  applyThreadPrivate(*session.parsed.program);
  if (!session.parsed.failed())
    llvm::append_range(session.parsed.diagnostics, readAnnotations(*session.parsed.program));
  if (target && !dialect) warnOfSwitchedCode(session.parsed, *target);
  if (target == Target::OmpTarget) warnOfCudaNames(session.parsed);
  return std::move(session.parsed);
}

} // namespace pwadvise::frontend
