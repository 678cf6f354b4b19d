#include "frontend/Unit.h"

#include "frontend/Contents.h"
#include "frontend/Depth.h"
#include "frontend/Invocation.h"
#include "frontend/Lowering.h"
#include "frontend/PreprocessorLog.h"

#include "clang/AST/ASTConsumer.h"
#include "clang/Basic/TargetInfo.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Lex/HeaderSearch.h"
#include "clang/Lex/PreprocessorOptions.h"
#include "clang/Tooling/Tooling.h"

namespace pwadvise::frontend {

struct Unit::State {
  State(const Input &input, std::optional<Dialect> dialect) : input(input), dialect(dialect) {}

  const Input &input;
  std::optional<Dialect> dialect;
  bool listsContents = false;
  Program own; ///< Has only files: the user's that went into it, and those that errors point into.
  std::vector<Diagnostic> errors;
  std::set<std::string> replaced; ///< The paths of those whose text was not the disk's.
  PreprocessorLog log;
  DirectiveLog directives;
  llvm::hash_code hash = 0;

  // All that the syntax tree refers to, so that the tree outlives the compiler. Each of these may
  // refer to those before it.
  std::shared_ptr<clang::CompilerInvocation> invocation;
  llvm::IntrusiveRefCntPtr<clang::DiagnosticsEngine> diagnostics;
  llvm::IntrusiveRefCntPtr<clang::TargetInfo> target, auxiliaryTarget;
  llvm::IntrusiveRefCntPtr<clang::FileManager> files;
  llvm::IntrusiveRefCntPtr<clang::SourceManager> sources;
  std::shared_ptr<clang::Preprocessor> preprocessor;
  llvm::IntrusiveRefCntPtr<clang::ASTContext> context;
};

namespace {

/// Keeps the compiler's errors, each with its notes.
class ErrorCollector : public clang::DiagnosticConsumer {
public:
  explicit ErrorCollector(Unit::State &unit) : unit(unit) {}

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
      span = Locations(unit.own, info.getSourceManager(), language).spanOf(info.getLocation());
    if (isNote)
      unit.errors.back().notes.push_back({span, message.str().str()});
    else
      unit.errors.push_back({"compile-error", Severity::Error, span, message.str().str()});
    if (!isNote && span.file) noteInclusion(info.getLocation(), info.getSourceManager());
  }

private:
  /// An error in a header says which line of the input led to it.
  void noteInclusion(clang::SourceLocation where, const clang::SourceManager &sources) {
    const clang::SourceLocation start = sources.getExpansionLoc(where);
    for (where = start; where.isValid() && !sources.isWrittenInMainFile(where);)
      where = sources.getIncludeLoc(sources.getFileID(where));
    if (where.isValid() && where != start)
      unit.errors.back().notes.push_back(
          {Locations(unit.own, sources, language).spanOf(where), "included from here"});
  }

  Unit::State &unit;
  clang::LangOptions language;
  bool keepsNotes = false;
};

class KeepingAction : public clang::ASTFrontendAction {
public:
  KeepingAction(Unit::State &unit, const Texts &texts) : unit(unit), texts(texts) {}

  bool BeginInvocation(clang::CompilerInstance &compiler) override {
    compiler.getDiagnosticOpts().ShowCarets = false; // Or Clang prints a count of errors.
    compiler.getDependencyOutputOpts() = {};
    clang::PreprocessorOptions &options = compiler.getPreprocessorOpts();
    options.DisablePragmaDebugCrash = true;
    // What reads a precompiled header would end with the compiler, so its source is read instead.
    options.ImplicitPCHInclude.clear();
    for (const auto &[path, text] : texts)
      options.addRemappedFile(path, llvm::MemoryBuffer::getMemBufferCopy(text, path).release());
    return true;
  }

  std::unique_ptr<clang::ASTConsumer> CreateASTConsumer(clang::CompilerInstance &compiler,
                                                        llvm::StringRef) override {
    clang::Preprocessor &preprocessor = compiler.getPreprocessor();
    locations.emplace(unit.own, compiler.getSourceManager(), compiler.getLangOpts());
    if (SourceFile *main = locations->fileOf(compiler.getSourceManager().getMainFileID()))
      main->name = unit.input.name;
    logPreprocessing(preprocessor, *locations, unit.log);
    if (unit.dialect) readDirectives(*unit.dialect, preprocessor, *locations, unit.directives);
    unit.hash = llvm::hash_value(bool(compiler.getLangOpts().CPlusPlus));
    preprocessor.setTokenWatcher(
        [this, depth = DepthWatch(preprocessor)](const clang::Token &token) mutable {
          // This is the token that the parser is about to get.
          depth.see(const_cast<clang::Token &>(token));
          if (!unit.input.otherFlags.empty()) addToHash(token);
        });
    return std::make_unique<clang::ASTConsumer>();
  }

  void EndSourceFileAction() override {
    clang::CompilerInstance &compiler = getCompilerInstance();
    if (!compiler.getDiagnostics().hasErrorOccurred()) checkDepth(compiler.getASTContext());
    if (compiler.getDiagnostics().hasErrorOccurred()) return;
    unit.invocation = compiler.getInvocationPtr();
    unit.diagnostics = &compiler.getDiagnostics();
    unit.target = &compiler.getTarget();
    unit.auxiliaryTarget = compiler.getAuxTarget();
    unit.sources = &compiler.getSourceManager();
    unit.preprocessor = compiler.getPreprocessorPtr();
    unit.context = &compiler.getASTContext();
  }

private:
  void addToHash(const clang::Token &token) {
    llvm::StringRef text;
    if (token.is(clang::tok::identifier)) text = token.getIdentifierInfo()->getName();
    if (token.isLiteral() && token.getLiteralData())
      text = {token.getLiteralData(), token.getLength()};
    unit.hash = llvm::hash_combine(unit.hash, token.getKind(), text);
  }

  Unit::State &unit;
  const Texts &texts;
  std::optional<Locations> locations;
};

/// The same place in `program`.
Span adopted(Span span, Program &program) {
  if (!span.file) return span;
  const SourceFile &own = *span.file;
  auto known = std::ranges::find(program.files, own.path, &SourceFile::path);
  span.file = known == program.files.end()
                  ? &program.files.emplace_back(own.name, own.path, own.text)
                  : &*known;
  return span;
}

/// Notes that the files are parts of one unit. Those that `users` lacks were system headers there.
void acquaint(const std::vector<SourceFile *> &files, const Program &users, bool isCxx) {
  for (SourceFile *file : files) {
    file->hasBothLanguages |= !file->neighbours.empty() && file->isCxx != isCxx;
    if (file->neighbours.empty()) file->isCxx = isCxx;
    file->neighbours.insert(file);
    if (std::ranges::count(users.files, file->path, &SourceFile::path) > 0)
      file->neighbours.insert(files.begin(), files.end());
  }
}

} // namespace

Unit::Unit(const Input &input, const Flags &flags, const Texts &texts, std::optional<Target> target,
           std::optional<Dialect> dialect)
    : state(std::make_unique<State>(input, dialect)) {
  if (!input.problem.empty()) {
    state->errors.push_back({"compile-error", Severity::Error, {}, input.problem});
    return;
  }
  state->listsContents = target == Target::Cuda;
  state->files = filesForClang(texts);
  ErrorCollector errors(*state);
  clang::tooling::ToolInvocation invocation(commandFor(input.name, flags, target),
                                            std::make_unique<KeepingAction>(*state, texts),
                                            state->files.get());
  invocation.setDiagnosticConsumer(&errors);
  if ((!invocation.run() || !state->context) && !failed())
    state->errors.push_back(
        {"compile-error", Severity::Error, {}, quote(input.name) + " could not be compiled"});
  if (state->diagnostics) state->diagnostics->setClient(new clang::IgnoringDiagConsumer());
  for (const SourceFile &file : state->own.files)
    if (texts.contains(file.path)) state->replaced.insert(file.path);
}

Unit::~Unit() = default;

bool Unit::failed() const { return !state->errors.empty(); }

uint64_t Unit::hash() const { return state->hash; }

void Unit::addTo(Parsed &parsed, Linkage &linkage) const {
  Program &program = *parsed.program;
  for (Diagnostic error : state->errors) {
    error.span = adopted(error.span, program);
    for (Note &note : error.notes) note.span = adopted(note.span, program);
    parsed.diagnostics.push_back(error);
  }
  if (failed()) return;

  Locations locations(program, *state->sources, state->context->getLangOpts());
  if (SourceFile *main = locations.fileOf(state->sources->getMainFileID())) {
    main->name = state->input.name;
    main->isCompiledAgain = std::exchange(main->isInput, true);
  }
  for (const auto &record : state->log) record(locations);
  Markers markers;
  for (const auto &record : state->directives) record(locations, program, markers);
  linkage.beginUnit(!state->input.otherFlags.empty());
  Lowering(program, linkage, locations, *state->context, state->dialect ? &markers : nullptr)
      .lowerTranslationUnit();
  if (state->listsContents) {
    Contents &contents = program.units.emplace_back(contentsOf(*state->context, locations));
    for (const auto &[definition, isUndone] : state->invocation->getPreprocessorOpts().Macros) {
      const auto [name, value] = llvm::StringRef(definition).split('=');
      contents.flags.push_back((isUndone ? "-U" : "-D") + definition);
      if (isUndone)
        contents.macros.erase(name.str());
      else
        contents.macros[name.split('(').first.str()] = value;
    }
  }
  acquaint(locations.filesSeen(), state->own, locations.language.CPlusPlus);
}

bool Unit::isCurrent(const Texts &texts) const {
  return llvm::all_of(state->own.files, [&](const SourceFile &file) {
    auto text = texts.find(file.path);
    return text == texts.end() ? !state->replaced.contains(file.path) : text->second == file.text;
  });
}

size_t Unit::shrink() {
  clang::SourceManager &sources = *state->sources;
  // System headers are a tenth of its memory. Clang reads the few that lowering looks at again.
  for (auto [file, content] : llvm::make_range(sources.fileinfo_begin(), sources.fileinfo_end()))
    if (!content->BufferOverridden &&
        clang::SrcMgr::isSystem(state->preprocessor->getHeaderSearchInfo().getFileDirFlavor(file)))
      content->setBuffer(nullptr);
  return state->context->getASTAllocatedMemory() + state->context->getSideTableAllocatedMemory() +
         state->preprocessor->getTotalMemory() + sources.getDataStructureSizes() +
         sources.getMemoryBufferSizes().malloc_bytes;
}

} // namespace pwadvise::frontend
