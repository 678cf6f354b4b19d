#include "analysis/Constants.h"

#include "analysis/Arithmetic.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::analysis {
namespace {

using Kind = Expr::Kind;

/// Whether the macro is defined or undefined between its use and `at`.
bool isRedefined(const Expr &use, const Stmt &at) {
  std::string name = llvm::StringRef(use.text).trim("()").str();
  for (const SourceFile *file : {use.span.file, at.span.file})
    for (const PreprocessorLine &line : file->preprocessorLines) {
      if (line.kind != PreprocessorLine::Kind::Definition || line.words.empty() ||
          line.words[0] != name)
        continue;
      bool isBeforeUse = file != use.span.file ? false : line.span.begin < use.span.begin;
      bool isBeforeHere = file != at.span.file ? isBeforeUse : line.span.begin < at.span.begin;
      if (isBeforeUse != isBeforeHere) return true;
    }
  return false;
}

bool meansTheSame(const Expr &constant, const Stmt &at) {
  if (!constant.span.file || !at.span.file) return false;
  // Another translation unit has macros of its own, and a header may come before any of them.
  if (constant.span.file != at.span.file &&
      (constant.span.file->isInput || !at.span.file->isInput ||
       !at.span.file->neighbours.contains(constant.span.file)))
    return false;
  if (constant.localName &&
      (!at.function->span.contains(constant.span) || at.span.contains(*constant.localName)))
    return false;
  return !isRedefined(constant, at);
}

Formula byName(Symbols &symbols, const Stmt &at, const Expr &expr) {
  bool isOutOfScope = anyExpr(expr, [&](const Expr &part) {
    return part.is(Kind::Load) || (part.is(Kind::Constant) && !meansTheSame(part, at));
  });
  return isOutOfScope ? Formula(*expr.value) : symbols.named(expr);
}

} // namespace

std::optional<Formula> compileTimeValueOf(Symbols &symbols, const Stmt &at, const Expr &expr) {
  if (!expr.value) return std::nullopt;
  if (expr.is(Kind::Constant) || expr.is(Kind::Load)) {
    const Variable *variable = loadedVariable(expr);
    if (variable && variable->initialiser)
      return compileTimeValueOf(symbols, at, *variable->initialiser);
    return byName(symbols, at, expr);
  }
  auto isName = [](const Expr &part) { return part.is(Kind::Constant) || part.is(Kind::Load); };
  if (!anyExpr(expr, isName)) return *expr.value;

  std::vector<Formula> x;
  for (const Expr *operand : expr.operands)
    if (std::optional<Formula> value = compileTimeValueOf(symbols, at, *operand))
      x.push_back(*value);
  std::optional<Formula> result;
  if (x.size() == expr.operands.size() && expr.is(Kind::Convert)) result = x[0];
  if (x.size() == expr.operands.size() && (expr.is(Kind::Unary) || expr.is(Kind::Binary)))
    result = apply(expr.op, x.front(), x.back());
  // What wraps, or is not arithmetic, is a constant of its own.
  return result && today(*result) == Formula(*expr.value) ? *result : byName(symbols, at, expr);
}

} // namespace pwadvise::analysis
