#include "frontend/Lowering.h"

namespace pwadvise::frontend {
namespace {

/// The `x` of each `(void)(x)` in a marker's test, the last first.
std::vector<const clang::Expr *> operandsOf(const clang::IfStmt &marker) {
  std::vector<const clang::Expr *> operands;
  auto *list = llvm::dyn_cast<clang::BinaryOperator>(marker.getCond()->IgnoreImplicit());
  while (list) {
    const clang::Expr *rest = list->getLHS()->IgnoreImplicit();
    list = llvm::dyn_cast<clang::BinaryOperator>(rest);
    auto *cast = llvm::cast<clang::CStyleCastExpr>(list ? list->getRHS()->IgnoreImplicit() : rest);
    operands.push_back(cast->getSubExpr()->IgnoreImplicit()->IgnoreParens());
  }
  return operands;
}

} // namespace

Stmt *Lowering::lowerDirected(const clang::Stmt &stmt) {
  auto *marker = llvm::dyn_cast<clang::IfStmt>(&stmt);
  if (!marker || !markers || !markers->contains(marker->getIfLoc())) return nullptr;
  const DirectiveSyntax &syntax = markers->find(marker->getIfLoc())->second;
  Directive &directive = program.directives.emplace_back(syntax.directive);
  Stmt *governed = lower(marker->getElse());
  if (syntax.place == DirectiveSyntax::Place::AmongStatements)
    governed->span = governed->keyword = directive.span;
  governed->directives.insert(governed->directives.begin(), &directive);
  directive.statement = governed;

  std::vector<const clang::Expr *> operands = operandsOf(*marker);
  forEachGap(directive, [&](const Expr *&gap, Item *item) {
    const clang::Expr &operand = *operands.back();
    operands.pop_back();
    gap = item ? lower(&operand) : lowerValue(&operand);
    if (item) complete(*item, operand);
  });
  return governed;
}

void Lowering::complete(Item &item, const clang::Expr &name) {
  if (auto *reference = llvm::dyn_cast<clang::DeclRefExpr>(&name))
    if (auto *variable = llvm::dyn_cast<clang::VarDecl>(reference->getDecl()))
      item.variable = variableOf(*variable);
  if (name.getType()->isPointerType())
    item.start = lowerValue(&name);
  else if (name.getType()->isArrayType())
    item.start = &unwritten(Expr::Kind::Decay, typeOf(context.getArrayDecayedType(name.getType())),
                            item.place->span, {item.place});
}

} // namespace pwadvise::frontend
