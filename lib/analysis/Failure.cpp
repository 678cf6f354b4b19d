#include "analysis/Failure.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::analysis {
namespace {

using Kind = Expr::Kind;
using Effect = LibraryRole::Effect;

constexpr unsigned DeepestCall = 3;

/// The statements of a branch that has no tests and no loops.
std::vector<const Stmt *> statementsOf(const Stmt &branch) {
  if (!branch.is(Stmt::Kind::Block)) return {&branch};
  std::vector<const Stmt *> all;
  for (const Stmt *child : branch.children) llvm::append_range(all, statementsOf(*child));
  return all;
}

bool endsProgram(const Stmt &code, unsigned depth = 0) {
  std::vector<const Stmt *> all = statementsOf(code);
  const Function *last =
      !all.empty() && all.back()->is(Stmt::Kind::Expression) ? all.back()->expr->callee : nullptr;
  if (!last || !last->body) return last && last->has(Effect::Exits);
  bool returns = false;
  forEachStmt(*last->body, [&](const Stmt &stmt) { returns |= stmt.is(Stmt::Kind::Return); });
  return !returns && depth < DeepestCall && endsProgram(*last->body, depth + 1);
}

/// Whether it is a stream of the library's, or cannot change.
bool isInert(const Usage &usage, const Variable &variable) {
  return !variable.isDefined ? !variable.span.file || variable.span.file->isSystem
                             : usage.isNeverChanged(variable) && !variable.type->isPointer();
}

bool isText(const Usage &usage, const Expr &pointer) {
  const Expr &bare = withoutConversions(pointer);
  if (bare.is(Kind::Decay) && bare[0].is(Kind::String)) return true;
  const Variable *variable = loadedVariable(bare);
  if (variable && variable->initialiser && usage.isNeverChanged(*variable))
    return isText(usage, *variable->initialiser);
  return variable && !variable->isDefined && isInert(usage, *variable);
}

/// Whether `callee` can see nothing of the program's data but what it is passed.
bool onlyReports(const Usage &usage, const Function &callee, unsigned depth = 0) {
  if (!callee.body) return callee.library.has_value();
  bool isBlind = depth < DeepestCall;
  forEachExpr(*callee.body, [&](const Expr &expr) {
    isBlind =
        isBlind && !expr.is(Kind::Opaque) &&
        (!expr.variable || expr.variable->function == &callee || isInert(usage, *expr.variable)) &&
        (!expr.callee || onlyReports(usage, *expr.callee, depth + 1));
  });
  return isBlind;
}

} // namespace

bool onlyReportsAndEnds(const Context &context, const Stmt &branch) {
  if (!endsProgram(branch)) return false;
  // A handler would see what later iterations have done.
  for (const Function &function : context.program.functions)
    if (function.has(Effect::CallsBackAtExit) || function.runsAtExit) return false;
  return llvm::all_of(statementsOf(branch), [&](const Stmt *stmt) {
    if (!stmt->is(Stmt::Kind::Expression)) return false;
    const Expr &expr = *stmt->expr;
    return expr.is(Kind::Call) && onlyReports(context.usage, *expr.callee) &&
           llvm::all_of(expr.operands, [&](const Expr *argument) {
             return argument->type->isPointer() ? isText(context.usage, *argument)
                                                : argument->type->isScalar() && isPure(*argument);
           });
  });
}

std::vector<const Expr *> valuesReportedBy(const Stmt &branch) {
  std::vector<const Expr *> values;
  for (const Stmt *stmt : statementsOf(branch))
    for (const Expr *argument : stmt->expr->operands)
      if (!argument->type->isPointer()) values.push_back(argument);
  return values;
}

} // namespace pwadvise::analysis
