#include "plan/Directives.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringRef.h"

namespace pwadvise::plan {
namespace {

bool isPragma(const PreprocessorLine &line) {
  return line.kind == PreprocessorLine::Kind::Pragma && !line.words.empty();
}

bool isDirective(const PreprocessorLine &line) {
  return isPragma(line) && line.words.size() > 1 &&
         (line.words[0] == "omp" || line.words[0] == "acc");
}

bool isMarker(Span text) {
  return llvm::is_contained(
      {FallbackMarker, SurveyMarker, BlocksMarker, ReplayMarker, SupportMarker}, text.text());
}

bool isJustBefore(Span text, Span code) {
  return text.file == code.file &&
         text.file->text.find_first_not_of(" \t\r\n", text.end) == code.begin;
}

bool has(const PreprocessorLine &line, const char *word) {
  return llvm::is_contained(line.words, word);
}

/// Whether the pragma is about the statement that follows it.
bool governsNext(const PreprocessorLine &line) {
  if (!isDirective(line))
    return isPragma(line) && llvm::any_of(std::array{"ivdep", "unroll", "nounroll", "loop", "simd",
                                                     "vector", "novector"},
                                          [&](const char *word) { return has(line, word); });
  return !llvm::is_contained(
      {"declare", "end", "routine", "barrier", "flush", "taskwait", "threadprivate", "wait"},
      line.words[1]);
}

bool keepsDataOnDevice(const Program &program, const PreprocessorLine &line) {
  if (!isDirective(line) || has(line, "link") || has(line, "end")) return false;
  auto isEnd = [](const PreprocessorLine &other) {
    return isDirective(other) && has(other, "end");
  };
  for (const Function &function : program.functions) {
    bool isWrapped =
        isJustBefore(line.span, function.span) &&
        llvm::any_of(line.span.file->preprocessorLines, [&](const PreprocessorLine &other) {
          return isEnd(other) && isJustBefore(function.span, other.span);
        });
    if (isWrapped || (function.span.contains(line.span) && supportMarkerOf(function))) return false;
  }
  return (has(line, "enter") && has(line, "data")) ||
         (has(line, "declare") && (line.words[0] == "acc" || has(line, "target")));
}

/// The outermost statement that begins first at or after `offset`.
const Stmt *statementAfter(const Function &function, const SourceFile &file, unsigned offset) {
  const Stmt *next = nullptr;
  forEachStmt(*function.body, [&](const Stmt &stmt) {
    if (stmt.span.file == &file && stmt.span.begin >= offset &&
        (!next || stmt.span.begin < next->span.begin))
      next = &stmt;
  });
  return next;
}

} // namespace

const Span *supportMarkerOf(const Function &function) {
  if (!function.span.file) return nullptr;
  for (const Span &comment : function.span.file->comments)
    if (comment.text() == SupportMarker && isJustBefore(comment, function.span)) return &comment;
  return nullptr;
}

std::optional<Obstacle> checkTiles(const Stmt &loop) {
  for (const Span &comment : loop.keyword.file->comments) {
    if (!comment.text().starts_with(WavefrontMarker) || !loop.function->span.contains(comment))
      continue;
    const Stmt *next = statementAfter(*loop.function, *comment.file, comment.end);
    if (!next || !next->parent) continue;
    auto tiles = llvm::find_if(next->parent->children, [&](const Stmt *stmt) {
      return stmt->isLoop() && stmt->span.begin > comment.begin;
    });
    if (tiles != next->parent->children.end() && (*tiles)->contains(&loop))
      return Obstacle{
          "has-directive", "it serves a wavefront that is already rewritten", {{comment, "here"}}};
  }
  return std::nullopt;
}

Directives::Directives(const Program &program) {
  for (const SourceFile &file : program.files)
    for (const PreprocessorLine &line : file.preprocessorLines) {
      if (keepsDataOnDevice(program, line)) residentData = line.span;
      if (!isDirective(line) || !has(line, "link")) continue;
      for (const Variable &variable : program.variables)
        if (!variable.isLocal() && llvm::is_contained(line.words, variable.identifier()))
          linkedGlobals.insert(&variable);
    }
  for (const Function &function : program.functions)
    if (function.body && function.span.file) attach(function);
  for (const Stmt &stmt : program.statements)
    if (stmt.expr && stmt.expr->callee && stmt.expr->callee->name == EnterFunction &&
        !supportMarkerOf(*stmt.function))
      residentData = stmt.span;
  for (const SourceFile &file : program.files)
    for (const Span &comment : file.comments)
      if (llvm::StringRef name = comment.text();
          name.consume_front(VariantMarker) && name.consume_back(" */"))
        for (const Function &function : program.functions)
          if (function.name == name) called.emplace(&function, comment);
}

void Directives::attach(const Function &function) {
  const SourceFile &file = *function.span.file;
  if (const Span *marker = supportMarkerOf(function)) governed.emplace(function.body, *marker);
  for (const PreprocessorLine &line : file.preprocessorLines) {
    if (!function.span.contains(line.span) || !governsNext(line)) continue;
    // A macro may hold the statement as well as the pragma.
    if (const Stmt *next = statementAfter(function, file, line.span.begin)) {
      governed.emplace(next, line.span);
      if (isDirective(line)) markCallees(*next, line.span);
    }
  }
  for (const Span &comment : file.comments)
    if (function.span.contains(comment) && isMarker(comment))
      governed.emplace(statementAfter(function, file, comment.end), comment);
}

void Directives::markCallees(const Stmt &code, Span directive) {
  forEachExpr(code, [&](const Expr &expr) {
    if (expr.callee && expr.callee->body && called.emplace(expr.callee, directive).second)
      markCallees(*expr.callee->body, directive);
  });
}

std::optional<Obstacle> Directives::conflictWith(const Stmt &loop, Target target) const {
  auto conflict = [](const char *message, Span where) {
    return Obstacle{"has-directive", message, {{where, "here"}}};
  };
  for (const Stmt *outer = &loop; outer; outer = outer->parent)
    if (auto found = governed.find(outer); found != governed.end())
      return conflict(isMarker(found->second)
                          ? "it serves a loop that is already rewritten"
                          : "a directive already governs it, which only --retarget replaces",
                      found->second);
  if (auto found = called.find(loop.function); found != called.end())
    return conflict("its function is called under a directive", found->second);

  std::optional<Obstacle> inside;
  for (const Stmt *code : codeRunBy(loop))
    forEachStmt(*code, [&](const Stmt &stmt) {
      if (auto found = governed.find(&stmt);
          found != governed.end() && !inside && found->second.text() != FallbackMarker)
        inside = conflict("it runs code that has a pragma of its own", found->second);
    });
  if (!inside && residentData && offloads(target))
    return conflict("the program keeps data on the device, which a new clause would not copy",
                    *residentData);
  return inside;
}

bool Directives::isRoutine(const Function &function) const {
  const SourceFile &file = *function.span.file;
  return llvm::any_of(file.preprocessorLines, [&](const PreprocessorLine &line) {
    if (!isDirective(line) || has(line, "link") ||
        (line.words[1] != "routine" && (line.words[1] != "declare" || !has(line, "target"))))
      return false;
    return llvm::is_contained(line.words, function.name) ||
           llvm::any_of(function.declarations,
                        [&](Span each) { return isJustBefore(line.span, each); });
  });
}

} // namespace pwadvise::plan
