#include "frontend/Lowering.h"

#include "llvm/Support/SaveAndRestore.h"

namespace pwadvise::frontend {
namespace {

using llvm::dyn_cast;
using Kind = Stmt::Kind;

/// The statement that `stmt` ends with, if it ends with one.
const clang::Stmt *trailingStatementOf(const clang::Stmt &stmt) {
  if (auto *s = dyn_cast<clang::IfStmt>(&stmt)) return s->getElse() ? s->getElse() : s->getThen();
  if (auto *s = dyn_cast<clang::ForStmt>(&stmt)) return s->getBody();
  if (auto *s = dyn_cast<clang::WhileStmt>(&stmt)) return s->getBody();
  if (auto *s = dyn_cast<clang::CXXForRangeStmt>(&stmt)) return s->getBody();
  if (auto *s = dyn_cast<clang::SwitchStmt>(&stmt)) return s->getBody();
  if (auto *s = dyn_cast<clang::SwitchCase>(&stmt)) return s->getSubStmt();
  if (auto *s = dyn_cast<clang::LabelStmt>(&stmt)) return s->getSubStmt();
  if (auto *s = dyn_cast<clang::AttributedStmt>(&stmt)) return s->getSubStmt();
  return nullptr;
}

/// Whether `part` of a loop header, or the variable that it begins with, is in parentheses, cast or
/// given a plus sign.
bool isWrapped(const clang::Stmt *part) {
  auto *expr = llvm::dyn_cast_or_null<clang::Expr>(part);
  if (!expr) return false;
  expr = expr->IgnoreImpCasts();
  if (auto *binary = dyn_cast<clang::BinaryOperator>(expr))
    expr = binary->getLHS()->IgnoreImpCasts();
  auto *unary = dyn_cast<clang::UnaryOperator>(expr);
  if (unary && unary->getOpcode() == clang::UO_Plus) return true;
  return llvm::isa<clang::ParenExpr, clang::ExplicitCastExpr>(unary ? unary->getSubExpr() : expr);
}

bool hasPlainHeader(const clang::ForStmt &loop) {
  if (auto *declaration = llvm::dyn_cast_or_null<clang::DeclStmt>(loop.getInit())) {
    auto *index = dyn_cast<clang::VarDecl>(*declaration->decl_begin());
    if (!index || index->getInitStyle() != clang::VarDecl::CInit) return false;
  }
  return !isWrapped(loop.getInit()) && !isWrapped(loop.getCond()) && !isWrapped(loop.getInc());
}

} // namespace

Stmt &Lowering::newStmt(Kind kind) {
  return program.statements.emplace_back(
      Stmt{.kind = kind, .parent = cursor.statement, .function = cursor.function});
}

Span Lowering::spanOf(const clang::Stmt &stmt) {
  const clang::Stmt *last = &stmt;
  while (const clang::Stmt *next = trailingStatementOf(*last)) last = next;
  clang::SourceRange tokens(stmt.getBeginLoc(), last->getEndLoc());
  if (llvm::isa<clang::CompoundStmt, clang::NullStmt, clang::DeclStmt, clang::CXXTryStmt>(last))
    return locations.spanOf(tokens);
  return locations.spanWithSemicolon(tokens);
}

Stmt *Lowering::lower(const clang::Stmt *stmt) {
  if (!stmt) return nullptr;
  if (auto *attributed = dyn_cast<clang::AttributedStmt>(stmt)) {
    Stmt *inner = lower(attributed->getSubStmt());
    inner->hasAttributes = true;
    return inner;
  }
  Stmt &out = newStmt(Kind::Block);
  out.span = spanOf(*stmt);
  out.keyword = locations.spanOf(stmt->getBeginLoc());
  out.keyword.exact = stmt->getBeginLoc().isFileID();
  llvm::SaveAndRestore inStatement(cursor.statement, static_cast<const Stmt *>(&out));
  fill(out, *stmt);
  return &out;
}

void Lowering::fill(Stmt &out, const clang::Stmt &stmt) {
  if (auto *s = dyn_cast<clang::Expr>(&stmt)) {
    out.kind = Kind::Expression;
    out.expr = lower(s);
  } else if (auto *s = dyn_cast<clang::CompoundStmt>(&stmt)) {
    out.hasBraces = true;
    for (const clang::Stmt *child : s->body()) out.children.push_back(lower(child));
  } else if (auto *s = dyn_cast<clang::DeclStmt>(&stmt)) {
    fillDeclarations(out, *s);
  } else if (auto *s = dyn_cast<clang::IfStmt>(&stmt);
             s && s->getCond() && !(s->getInit() && s->getConditionVariable())) {
    out.kind = Kind::If;
    out.init = lower(s->getInit() ? s->getInit() : s->getConditionVariableDeclStmt());
    out.expr = lower(s->getCond());
    out.body = lower(s->getThen());
    out.otherwise = lower(s->getElse());
  } else if (auto *s = dyn_cast<clang::ForStmt>(&stmt)) {
    fillLoop(out, Stmt::LoopForm::For, s->getInit(), s->getCond(), s->getInc(), s->getBody());
    out.hasPlainHeader = hasPlainHeader(*s);
    if (const clang::VarDecl *tested = s->getConditionVariable())
      out.expr = &newExpr(Expr::Kind::Opaque, *s->getCond(), {lowerInitialiser(*tested)});
  } else if (auto *s = dyn_cast<clang::WhileStmt>(&stmt)) {
    fillLoop(out, Stmt::LoopForm::While, nullptr, s->getCond(), nullptr, s->getBody());
    if (const clang::VarDecl *tested = s->getConditionVariable())
      out.expr = &newExpr(Expr::Kind::Opaque, *s->getCond(), {lowerInitialiser(*tested)});
  } else if (auto *s = dyn_cast<clang::DoStmt>(&stmt)) {
    fillLoop(out, Stmt::LoopForm::Do, nullptr, s->getCond(), nullptr, s->getBody());
  } else if (auto *s = dyn_cast<clang::CXXForRangeStmt>(&stmt)) {
    fillLoop(out, Stmt::LoopForm::Range, s->getInit(), nullptr, nullptr, s->getBody());
    Expr &range = newExpr(Expr::Kind::Opaque, *s->getRangeInit(), {lower(s->getRangeInit())});
    range.text = "a range-based for";
    out.expr = &range;
    variableOf(*s->getLoopVariable())->isExposed = true;
  } else if (auto *s = dyn_cast<clang::SwitchStmt>(&stmt); s && !s->getConditionVariable()) {
    out.kind = Kind::Switch;
    out.init = lower(s->getInit());
    out.expr = lower(s->getCond());
    out.body = lower(s->getBody());
  } else if (auto *s = dyn_cast<clang::SwitchCase>(&stmt)) {
    out.kind = Kind::Case;
    out.name = llvm::isa<clang::DefaultStmt>(s) ? "default" : "case";
    out.body = lower(s->getSubStmt());
  } else if (auto *s = dyn_cast<clang::LabelStmt>(&stmt)) {
    out.kind = Kind::Label;
    out.name = s->getName();
    out.body = lower(s->getSubStmt());
  } else if (auto *s = dyn_cast<clang::GotoStmt>(&stmt)) {
    out.kind = Kind::Goto;
    out.name = s->getLabel()->getName();
  } else if (auto *s = dyn_cast<clang::IndirectGotoStmt>(&stmt)) {
    out.kind = Kind::Goto;
    out.expr = lower(s->getTarget());
  } else if (auto *s = dyn_cast<clang::ReturnStmt>(&stmt)) {
    out.kind = Kind::Return;
    out.expr = lower(s->getRetValue());
  } else if (llvm::isa<clang::BreakStmt>(stmt)) {
    out.kind = Kind::Break;
  } else if (llvm::isa<clang::ContinueStmt>(stmt)) {
    out.kind = Kind::Continue;
  } else if (!llvm::isa<clang::NullStmt>(stmt)) {
    fillOpaque(out, stmt);
  }
}

void Lowering::fillLoop(Stmt &out, Stmt::LoopForm form, const clang::Stmt *init,
                        const clang::Expr *test, const clang::Expr *step, const clang::Stmt *body) {
  // `do { ... } while (0)` is how a macro makes one statement, not a loop.
  if (form == Stmt::LoopForm::Do && valueOf(*test) == 0) {
    out.kind = Kind::Block;
    out.children = {lower(body)};
    bool jumps = false;
    forEachStmt(out, [&](const Stmt &inner) {
      jumps |=
          (inner.is(Kind::Break) || inner.is(Kind::Continue)) && !out.contains(targetOfJump(inner));
    });
    if (!jumps) {
      out.children.push_back(&newStmt(Kind::Block)); // So that it is not taken for bare braces.
      return;
    }
    out.body = out.children.front();
    out.children.clear();
  }
  out.kind = Kind::Loop;
  out.form = form;
  out.init = lower(init);
  out.expr = lower(test);
  out.step = lower(step);
  if (!out.body) out.body = lower(body);
}

void Lowering::fillDeclarations(Stmt &out, const clang::DeclStmt &stmt) {
  for (const clang::Decl *decl : stmt.decls()) {
    auto *declared = dyn_cast<clang::VarDecl>(decl);
    if (!declared || declared->hasExternalStorage()) continue;
    Variable *variable = variableOf(*declared);
    Stmt &declaration = newStmt(Kind::Declaration);
    declaration.span = declaration.keyword = out.span;
    declaration.variable = variable;
    variable->declaration = &declaration;
    if (declared->hasInit()) variable->initialiser = lowerInitialiser(*declared);
    if (variable->isLocal()) declaration.expr = variable->initialiser;
    out.children.push_back(&declaration);

    bool runsCode = !declared->getType()->isDependentType() &&
                    (declared->needsDestruction(context) || variable->isExposed ||
                     llvm::isa<clang::DecompositionDecl>(declared) ||
                     (!variable->isLocal() && declared->hasInit() &&
                      context.getLangOpts().CPlusPlus && !declared->hasConstantInitialization()));
    if (!runsCode) continue;
    Stmt &effects = newStmt(Kind::Opaque);
    effects.span = effects.keyword = out.span;
    effects.name = "a declaration that runs code of its own";
    out.children.push_back(&effects);
  }
}

void Lowering::fillOpaque(Stmt &out, const clang::Stmt &stmt) {
  out.kind = Kind::Opaque;
  out.name = llvm::isa<clang::AsmStmt>(stmt)      ? "inline assembly"
             : llvm::isa<clang::CXXTryStmt>(stmt) ? "a try block"
                                                  : "a statement that is not modelled";
  for (const clang::Stmt *child : stmt.children())
    if (child) out.children.push_back(lower(child));
}

} // namespace pwadvise::frontend
