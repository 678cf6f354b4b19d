#include "plan/Source.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace pwadvise::plan {
namespace {

using namespace analysis;

constexpr const char *OtherFlags = "other flags would make it run code that was not analysed";
constexpr llvm::StringLiteral ClauseWords =
    "target teams distribute parallel collapse reduction map to from tofrom "
    "loop kernels gang vector copy copyin copyout atomic update";
constexpr llvm::StringLiteral HostWords = "simd schedule dynamic private firstprivate lastprivate";
constexpr llvm::StringLiteral DeviceWords =
    "data enter exit alloc release delete private firstprivate lastprivate num_teams thread_limit";

/// Whether a directive for `target` may hold the word, where the preprocessor would expand it.
bool isDirectiveWord(llvm::StringRef word, Target target) {
  auto isIn = [&](llvm::StringRef words) {
    return llvm::is_contained(llvm::split(words, ' '), word);
  };
  if (target == Target::Cuda) return false;
  return isIn(ClauseWords) || isIn(offloads(target) ? DeviceWords : HostWords) ||
         (isOpenAcc(target) && isIn("create self device worker num_gangs num_workers"));
}

const PreprocessorLine *macroOverDirectives(const SourceFile &file, Target target) {
  const PreprocessorLine *first = nullptr;
  for (const SourceFile *each : file.neighbours)
    for (const PreprocessorLine &line : each->preprocessorLines)
      if (line.kind == PreprocessorLine::Kind::Definition && !line.words.empty() &&
          isDirectiveWord(line.words[0], target) && (!first || each->path < first->span.file->path))
        first = &line;
  return first;
}

bool isInDeadCode(const PreprocessorLine &line) {
  return llvm::any_of(line.span.file->inactiveCode, [&](const InactiveCode &code) {
    return code.isComment && code.span.overlaps(line.span);
  });
}

} // namespace

bool sharesItsText(const Program &program, const Function &function) {
  return function.hasTwins || llvm::any_of(program.functions, [&](const Function &other) {
           return &other != &function && other.isInstantiation &&
                  other.span.contains(function.span);
         });
}

bool startsCounter(const Loop &loop) {
  const Stmt *init = loop.stmt->init;
  if (!init || !loop.counter || !loop.counter->variable) return false;
  const Variable &counter = *loop.counter->variable;
  const Stmt &only = withoutBraces(*init);
  if (only.is(Stmt::Kind::Declaration))
    return only.variable == &counter && only.expr && isPure(*only.expr);
  if (!only.is(Stmt::Kind::Expression) || !only.expr->is(Expr::Kind::Assign, Operator::None))
    return false;
  const Expr &first = (*only.expr)[1];
  return (*only.expr)[0].variable == &counter && isPure(first) &&
         !anyExpr(first, [&](const Expr &part) { return part.variable == &counter; });
}

bool canEditBody(const Stmt &loop) {
  std::string_view text = loop.body->span.text();
  return loop.header.exact && loop.body->span.exact && loop.body->span.begin >= loop.header.end &&
         (!loop.body->hasBraces || (text.starts_with('{') && text.ends_with('}')));
}

std::optional<Obstacle> checkPlace(const Stmt &loop) {
  if (!loop.keyword.exact || !loop.span.exact)
    return Obstacle{"source-form", "it is written by a macro"};
  if (loop.hasAttributes)
    return Obstacle{"source-form", "it has a pragma or an attribute of its own"};
  return std::nullopt;
}

std::optional<Obstacle> checkHeader(const Loop &loop, Target target) {
  const Stmt &stmt = *loop.stmt;
  if (std::optional<Obstacle> obstacle = checkPlace(stmt)) return obstacle;
  Obstacle misshapen{
      "loop-form",
      "a directive needs a header of the form 'for (i = first; i < bound; i += step)'"};
  const Counter &counter = *loop.counter;
  if (!counter.variable) return misshapen;
  const Type &type = *counter.variable->type;
  bool isUnequal = counter.test == Operator::NotEqual;
  if (!stmt.hasPlainHeader || !startsCounter(loop) || type.isEnum || type.bytes > 8 ||
      counter.test == Operator::And ||
      (isUnequal && (isOpenAcc(target) || !(*stmt.step)[1].is(Expr::Kind::Literal))))
    return misshapen;
  // Clang then counts the iterations wrongly.
  if (!isOpenAcc(target) && !type.isSigned && abs(counter.step) > 1 &&
      (*stmt.expr)[0].type->bytes > type.bytes)
    return Obstacle{"loop-form",
                    "its unsigned counter is narrower than its bound; give both one type"};
  // GCC multiplies the step by the number of threads, in the counter's type.
  if (isOpenAcc(target) && type.bytes < 8 && abs(counter.step) >= LongStep)
    return Obstacle{"loop-form",
                    "OpenACC would overflow its counter with so long a step; make that a 'long'"};
  return std::nullopt;
}

std::optional<Obstacle> checkText(const Nest &nest, Target target) {
  using Kind = PreprocessorLine::Kind;
  const Stmt &loop = *nest.root().stmt;

  if (loop.function->isLambda && offloads(target))
    return Obstacle{"source-form", "it is in a lambda, whose captures no clause can name"};
  if (loop.function->isConstexpr) return Obstacle{"source-form", "it is in a constexpr function"};
  // Clang builds kernels only for what is between a constructor's braces.
  if (offloads(target) && !loop.function->body->children.back()->contains(&loop))
    return Obstacle{"source-form", "it is in the initialiser of a member"};

  if (const PreprocessorLine *line = macroOverDirectives(*loop.span.file, target))
    return Obstacle{
        "source-form", "a macro would replace a word of the directive", {{line->span, "here"}}};

  std::vector<Span> texts = {loop.span};
  for (const Function *callee : nest.callees)
    if (callee->span.file) texts.push_back(callee->span);
  // Any directive moves the line that an error is reported at.
  auto isInReport = [&](const PreprocessorLine &line) {
    return line.kind == Kind::Positional && line.words[0] == "__LINE__" &&
           llvm::any_of(nest.failures,
                        [&](const Failure &each) { return each.branch->span.overlaps(line.span); });
  };
  for (const Span &text : texts)
    for (const InactiveCode &code : text.file->inactiveCode)
      if (!code.isComment && text.contains(code.span))
        return Obstacle{"conditional-code", OtherFlags, {{code.span, "here"}}};
  for (const Span &text : texts)
    for (const PreprocessorLine &line : text.file->preprocessorLines) {
      if (!text.overlaps(line.span) || isInDeadCode(line) || isInReport(line)) continue;
      if (line.kind == Kind::Conditional)
        return Obstacle{"conditional-code", OtherFlags, {{line.span, "here"}}};
      if (&text == &texts.front() && line.kind != Kind::Pragma)
        return Obstacle{"source-form",
                        "its meaning depends on where in the file its text stands",
                        {{line.span, "here"}}};
    }
  return std::nullopt;
}

} // namespace pwadvise::plan
