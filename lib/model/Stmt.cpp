#include "model/Program.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise {

bool Stmt::contains(const Stmt *other) const {
  while (other && other != this) other = other->parent;
  return other != nullptr;
}

std::vector<const Stmt *> substatementsOf(const Stmt &stmt) {
  std::vector<const Stmt *> all = stmt.children;
  for (const Stmt *part : {stmt.init, stmt.body, stmt.otherwise})
    if (part) all.push_back(part);
  return all;
}

void forEachStmt(const Stmt &stmt, llvm::function_ref<void(const Stmt &)> visit) {
  visit(stmt);
  for (const Expr *expr : {stmt.expr, stmt.step})
    if (expr)
      forEachExpr(*expr, [&](const Expr &part) {
        if (part.statement && part.statement->parent == &stmt) forEachStmt(*part.statement, visit);
      });
  for (const Stmt *part : substatementsOf(stmt)) forEachStmt(*part, visit);
}

void forEachExpr(const Stmt &stmt, llvm::function_ref<void(const Expr &)> visit) {
  for (const Expr *expr : {stmt.expr, stmt.step})
    if (expr) forEachExpr(*expr, visit);
  for (const Stmt *part : substatementsOf(stmt)) forEachExpr(*part, visit);
}

std::vector<const Stmt *> codeRunBy(const Stmt &stmt) {
  std::vector<const Stmt *> code = {&stmt};
  for (size_t next = 0; next < code.size(); ++next)
    forEachExpr(*code[next], [&](const Expr &expr) {
      if (expr.callee && expr.callee->body && !llvm::is_contained(code, expr.callee->body))
        code.push_back(expr.callee->body);
    });
  return code;
}

bool sets(const Stmt &stmt, const Variable &variable) {
  bool isSet = false;
  forEachStmt(stmt, [&](const Stmt &part) { isSet |= part.variable == &variable; });
  forEachExpr(stmt, [&](const Expr &part) {
    isSet |= part.is(Expr::Kind::Assign) && part[0].variable == &variable;
  });
  return isSet;
}

bool mentions(const Stmt &stmt, const Variable &variable) {
  bool isMentioned = false;
  forEachExpr(stmt, [&](const Expr &part) { isMentioned |= part.variable == &variable; });
  return isMentioned;
}

const Assumption *assumptionOn(const Stmt &loop, Assumption::Kind kind, const std::string &name) {
  auto findIn = [&](const std::vector<Assumption> &all) -> const Assumption * {
    for (const Assumption &each : all)
      if (each.kind == kind && each.name == name) return &each;
    return nullptr;
  };
  // That a loop's own iterations are distinct says nothing of the loops inside it.
  for (const Stmt *outer = &loop; outer;
       outer = kind == Assumption::Kind::Distinct ? nullptr : outer->parent)
    if (const Assumption *found = findIn(outer->assumptions)) return found;
  return findIn(loop.function->assumptions);
}

bool haveOneText(const Stmt &a, const Stmt &b) {
  return &a == &b ||
         (a.function != b.function && a.span.contains(b.span) && b.span.contains(a.span));
}

const Stmt *enclosingLoop(const Stmt &stmt) {
  const Stmt *outer = stmt.parent;
  while (outer && !outer->isLoop()) outer = outer->parent;
  return outer;
}

std::vector<const Stmt *> directlyNestedLoops(const Stmt &loop) {
  std::vector<const Stmt *> loops;
  forEachStmt(loop, [&](const Stmt &stmt) {
    if (stmt.isLoop() && enclosingLoop(stmt) == &loop) loops.push_back(&stmt);
  });
  return loops;
}

const Stmt *targetOfJump(const Stmt &jump) {
  const Stmt *outer = jump.parent;
  while (outer && !outer->isLoop() &&
         !(jump.is(Stmt::Kind::Break) && outer->is(Stmt::Kind::Switch)))
    outer = outer->parent;
  return outer;
}

std::vector<const Stmt *> loopsOf(const Program &program) {
  std::map<const SourceFile *, std::multimap<unsigned, const Stmt *>> byFile;
  for (const Stmt &stmt : program.statements)
    if (stmt.isLoop()) byFile[stmt.keyword.file].emplace(stmt.keyword.begin, &stmt);
  std::vector<const Stmt *> loops;
  for (const SourceFile &file : program.files)
    if (file.isOwn())
      for (auto [offset, loop] : byFile[&file]) loops.push_back(loop);
  return loops;
}

bool continues(const Stmt &code, const Stmt &loop) {
  bool found = false;
  forEachStmt(code, [&](const Stmt &stmt) {
    found |= stmt.is(Stmt::Kind::Continue) && targetOfJump(stmt) == &loop;
  });
  return found;
}

const Stmt &withoutBraces(const Stmt &stmt) {
  bool wrapsOne = stmt.is(Stmt::Kind::Block) && stmt.children.size() == 1;
  return wrapsOne ? withoutBraces(*stmt.children[0]) : stmt;
}

} // namespace pwadvise
