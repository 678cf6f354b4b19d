#include "frontend/Depth.h"

#include "frontend/Pipeline.h"
#include "model/Limits.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Lex/Preprocessor.h"

namespace pwadvise::frontend {
namespace {

namespace tok = clang::tok;
using llvm::dyn_cast;

void refuseDepth(clang::DiagnosticsEngine &diagnostics, clang::SourceLocation where) {
  diagnostics.Report(where,
                     diagnostics.getCustomDiagID(
                         clang::DiagnosticsEngine::Fatal,
                         "this is nested too deeply: the limit is %0 operators or statements"))
      << limits::ExpressionDepth;
}

void checkCode(const clang::Stmt *code, clang::DiagnosticsEngine &diagnostics) {
  struct Place {
    const clang::Stmt *stmt;
    unsigned depth, loops;
  };
  for (std::vector<Place> pending = {{code, 0, 0}}; !pending.empty();) {
    auto [stmt, depth, loops] = pending.back();
    pending.pop_back();
    if (!stmt) continue;
    depth += !llvm::isa<clang::ImplicitCastExpr, clang::ParenExpr>(stmt);
    loops += llvm::isa<clang::ForStmt, clang::WhileStmt, clang::CXXForRangeStmt>(stmt);
    // A macro's `do { ... } while (0)` is no loop.
    if (llvm::isa<clang::DoStmt>(stmt)) loops += stmt->getBeginLoc().isFileID();
    if (depth > limits::ExpressionDepth) return refuseDepth(diagnostics, stmt->getBeginLoc());
    if (loops > limits::NestDepth) {
      diagnostics.Report(stmt->getBeginLoc(),
                         diagnostics.getCustomDiagID(
                             clang::DiagnosticsEngine::Fatal,
                             "this nest is too deep: the limit is %0 loops inside each other"))
          << limits::NestDepth;
      return;
    }
    for (const clang::Stmt *child : stmt->children()) pending.push_back({child, depth, loops});
  }
}

void checkDeclaration(const clang::Decl *decl, clang::ASTContext &context) {
  if (!decl || context.getSourceManager().isInSystemHeader(decl->getLocation())) return;
  if (auto *function = dyn_cast<clang::FunctionDecl>(decl)) {
    if (function->doesThisDeclarationHaveABody())
      checkCode(function->getBody(), context.getDiagnostics());
  } else if (auto *variable = dyn_cast<clang::VarDecl>(decl)) {
    checkCode(variable->getInit(), context.getDiagnostics());
  } else if (auto *pattern = dyn_cast<clang::TemplateDecl>(decl)) {
    checkDeclaration(pattern->getTemplatedDecl(), context);
  } else if (auto *befriended = dyn_cast<clang::FriendDecl>(decl)) {
    checkDeclaration(befriended->getFriendDecl(), context);
  } else if (auto *scope = dyn_cast<clang::DeclContext>(decl)) {
    for (const clang::Decl *inner : scope->decls()) checkDeclaration(inner, context);
  }
}

} // namespace

void DepthWatch::see(clang::Token &token) {
  // The input ends where an operand is due, or Clang would check the long expression after all.
  const bool isTooDeep =
      operators.back() > limits::ExpressionDepth ||
      (std::this_thread::get_id() == thread &&
       stackStart - static_cast<const char *>(__builtin_frame_address(0)) > StackBytes / 2);
  if (token.isOneOf(tok::l_paren, tok::l_square))
    operators.push_back(0);
  else if (token.isOneOf(tok::r_paren, tok::r_square))
    operators.resize(std::max<size_t>(operators.size() - 1, 1));
  else if (token.isOneOf(tok::semi, tok::comma, tok::l_brace, tok::r_brace))
    operators.back() = 0;
  else if (tok::getPunctuatorSpelling(token.getKind()))
    operators.back() += !token.isOneOf(tok::period, tok::arrow, tok::coloncolon);
  if (isTooDeep && !std::exchange(hasEnded, true))
    refuseDepth(preprocessor.getDiagnostics(), token.getLocation());
  if (hasEnded) token.setKind(tok::eof);
}

void checkDepth(clang::ASTContext &context) {
  checkDeclaration(context.getTranslationUnitDecl(), context);
}

} // namespace pwadvise::frontend
