#include "frontend/Lowering.h"

#include "clang/Basic/SourceManager.h"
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

clang::SourceLocation endOfHeader(const clang::Stmt &loop) {
  if (auto *s = dyn_cast<clang::ForStmt>(&loop)) return s->getRParenLoc();
  if (auto *s = dyn_cast<clang::WhileStmt>(&loop)) return s->getRParenLoc();
  if (auto *s = dyn_cast<clang::CXXForRangeStmt>(&loop)) return s->getRParenLoc();
  return {};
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

/// The test in an expansion of `assert`, and the call that is made if it fails.
std::pair<const clang::Expr *, const clang::CallExpr *> partsOfAssertion(const clang::Stmt &stmt) {
  const clang::Expr *test = nullptr;
  const clang::Stmt *otherwise = nullptr;
  if (auto *s = dyn_cast<clang::IfStmt>(&stmt)) test = s->getCond(), otherwise = s->getElse();
  if (auto *e = dyn_cast<clang::ConditionalOperator>(&stmt))
    test = e->getCond(), otherwise = e->getRHS();
  auto *failure = llvm::dyn_cast_or_null<clang::CallExpr>(otherwise);
  if (failure && failure->getDirectCallee() && failure->getDirectCallee()->isNoReturn()) {
    auto *cast = dyn_cast<clang::CXXStaticCastExpr>(test->IgnoreParens());
    return {cast ? cast->getSubExpr() : test, failure};
  }
  for (const clang::Stmt *child : stmt.children())
    if (child && !llvm::isa<clang::UnaryExprOrTypeTraitExpr>(child))
      if (auto found = partsOfAssertion(*child); found.first) return found;
  return {};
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
  if (Stmt *governed = lowerDirected(*stmt)) return governed;
  if (auto *attributed = dyn_cast<clang::AttributedStmt>(stmt)) {
    Stmt *inner = lower(attributed->getSubStmt());
    inner->hasAttributes = true;
    return inner;
  }
  Stmt &out = newStmt(Kind::Block);
  out.span = spanOf(*stmt);
  out.keyword = locations.spanOf(stmt->getBeginLoc());
  out.keyword.exact = stmt->getBeginLoc().isFileID();
  if (clang::SourceLocation end = endOfHeader(*stmt); end.isValid() && end.isFileID())
    out.header = locations.spanOf({stmt->getBeginLoc(), end});
  llvm::SaveAndRestore inStatement(cursor.statement, static_cast<const Stmt *>(&out));
  fill(out, *stmt);
  return &out;
}

void Lowering::fill(Stmt &out, const clang::Stmt &stmt) {
  if (auto *s = dyn_cast<clang::Expr>(&stmt)) {
    if (fillAssertion(out, *s) || fillSwap(out, *s)) return;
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
    fillRangeLoop(out, *s);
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
    if (s->getRetValue()) out.expr = lowerBinding(s->getRetValue(), cursor.decl->getReturnType());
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
    out.form = form;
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

Stmt &Lowering::declaration(Variable &variable, const Expr *value) {
  Stmt &out = newStmt(Kind::Declaration);
  out.span = out.keyword = cursor.statement->span;
  out.variable = &variable;
  variable.declaration = &out;
  variable.initialiser = out.expr = value;
  return out;
}

/// `for (T x : v) body` is `for (T *p = v.data(), *e = p + v.size(); p != e; ++p) { T x = *p; body
/// }`.
void Lowering::fillRangeLoop(Stmt &out, const clang::CXXForRangeStmt &loop) {
  const clang::Expr &range = *loop.getRangeInit();
  const clang::VarDecl &element = *loop.getLoopVariable();
  clang::QualType type = element.getType().getNonReferenceType();
  std::optional<Elements> elements = range.isTypeDependent() ? std::nullopt : elementsOf(range);
  bool isConverted = elements && typeOf(type)->identity != elements->start->type->element->identity;
  if (!elements || !elements->count || !isPure(*elements->start) || loop.getInit() ||
      llvm::isa<clang::DecompositionDecl>(element) || !typeOf(element.getType())->isPlainData ||
      (isConverted &&
       (!element.getType()->isArithmeticType() || !elements->start->type->element->isScalar()))) {
    fillLoop(out, Stmt::LoopForm::Range, loop.getInit(), nullptr, nullptr, loop.getBody());
    Expr &unknown = newExpr(Expr::Kind::Opaque, range, {lower(&range)});
    unknown.text = "a range that is not an array, a vector or a span";
    out.expr = &unknown;
    variableOf(element)->isExposed = true;
    return;
  }

  using Node = Expr::Kind;
  Span near = elements->start->span;
  const Type *pointer = elements->start->type;
  Variable &next = unnamedVariable(pointer, near), &end = unnamedVariable(pointer, near);
  auto place = [&](const Variable &variable) {
    Expr &name = unwritten(Node::Variable, pointer, near);
    name.variable = &variable;
    return &name;
  };
  auto load = [&](const Variable &variable) {
    return &unwritten(Node::Load, pointer, near, {place(variable)});
  };
  auto block = [&](Span span, auto makeChildren) {
    Stmt &made = newStmt(Kind::Block);
    made.span = made.keyword = span;
    llvm::SaveAndRestore inBlock(cursor.statement, static_cast<const Stmt *>(&made));
    made.children = makeChildren();
    return &made;
  };

  out.kind = Kind::Loop;
  out.form = Stmt::LoopForm::Range;
  out.range = locations.spanOf(range.getSourceRange());
  out.name = locations.spanOf({element.getBeginLoc(), element.getLocation()}).text();
  out.init = block(near, [&]() -> std::vector<const Stmt *> {
    return {&declaration(next, elements->start),
            &declaration(end, &unwritten(Node::Binary, pointer, near, {load(next), elements->count},
                                         Operator::Add))};
  });
  out.expr = &unwritten(Node::Binary, typeOf(context.BoolTy), near, {load(next), load(end)},
                        Operator::Less);
  Expr &step = unwritten(Node::Assign, pointer, near, {place(next), integer(1, context.IntTy)},
                         Operator::Add);
  step.computedIn = pointer;
  out.step = &step;

  Expr &current = unwritten(Node::Element, pointer->element, near, {load(next)});
  current.text = element.getNameAsString();
  bool isReference = element.getType()->isReferenceType();
  Expr *value = isReference ? &unwritten(Node::Address, typeOf(element.getType()), near, {&current})
                            : &unwritten(Node::Load, current.type, near, {&current});
  if (isConverted) value = &unwritten(Node::Convert, typeOf(type), near, {value});
  value->isImplicit = isReference || isConverted;
  out.body = block(spanOf(*loop.getBody()), [&]() -> std::vector<const Stmt *> {
    return {&declaration(*variableOf(element), value), lower(loop.getBody())};
  });
}

/// `assert(x);` is `if (!x) __assert_fail(...);`, however the library spells it.
bool Lowering::fillAssertion(Stmt &out, const clang::Expr &expr) {
  const clang::SourceManager &sources = context.getSourceManager();
  if (!expr.getBeginLoc().isMacroID() || !out.span.exact ||
      sources.getExpansionLoc(expr.getBeginLoc()) != sources.getExpansionLoc(expr.getEndLoc()) ||
      llvm::StringRef(out.span.text()).split('(').first.rtrim() != "assert")
    return false;
  auto [test, failure] = partsOfAssertion(expr);
  if (!test || !locations.isInSystemHeader(failure->getDirectCallee()->getLocation())) return false;
  out.kind = Kind::If;
  out.name = "assert";
  out.expr =
      &unwritten(Expr::Kind::Unary, typeOf(context.IntTy), out.span, {lower(test)}, Operator::Not);
  Stmt &branch = newStmt(Kind::Expression);
  branch.span = branch.keyword = out.span;
  branch.expr = &call(*failure, *failure->getDirectCallee(), nullptr, {});
  out.body = &branch;
  return true;
}

/// `std::swap(a, b);` of numbers or pointers is three assignments.
bool Lowering::fillSwap(Stmt &out, const clang::Expr &expr) {
  auto *call = dyn_cast<clang::CallExpr>(&expr);
  const clang::FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
  if (!callee || !callee->getIdentifier() || callee->getName() != "swap" ||
      !functionOf(*callee)->library)
    return false;
  std::vector<const clang::Expr *> sides(call->arg_begin(), call->arg_end());
  if (auto *member = dyn_cast<clang::CXXMemberCallExpr>(call))
    sides.push_back(member->getImplicitObjectArgument());
  if (sides.size() != 2 ||
      !llvm::all_of(sides, [](const clang::Expr *side) { return side->isLValue(); }) ||
      llvm::any_of(sides, [&](const clang::Expr *side) { return !isPure(*lower(side)); }))
    return false;
  using Node = Expr::Kind;
  if (!sides[0]->getType()->isScalarType()) {
    std::optional<Elements> one = elementsOf(*sides[0]), other = elementsOf(*sides[1]);
    if (!one || !other || !one->start->is(Node::Load)) return false;
    Expr &swap =
        newExpr(Node::Opaque, expr, {lower(sides[0]), lower(sides[1]), one->start, other->start});
    if (one->count) llvm::append_range(swap.operands, std::array{one->count, other->count});
    swap.text = "a call to 'swap'";
    swap.isSwap = swap.isLibraryCode = true;
    out.kind = Kind::Expression;
    out.expr = &swap;
    return true;
  }
  const Type *type = typeOf(sides[0]->getType());
  Variable &saved = unnamedVariable(type, out.span);
  Expr &name = unwritten(Node::Variable, type, out.span);
  name.variable = &saved;
  out.children = {&declaration(saved, lowerValue(sides[0]))};
  const Expr *restored = &unwritten(Node::Load, type, out.span, {&name});
  for (auto [place, value] :
       {std::pair(sides[0], lowerValue(sides[1])), std::pair(sides[1], restored)}) {
    Stmt &assignment = newStmt(Kind::Expression);
    assignment.expr = &unwritten(Node::Assign, type, out.span, {lower(place), value});
    assignment.span = assignment.keyword = assignment.expr->span;
    out.children.push_back(&assignment);
  }
  return true;
}

void Lowering::fillDeclarations(Stmt &out, const clang::DeclStmt &stmt) {
  for (const clang::Decl *decl : stmt.decls()) {
    auto *declared = dyn_cast<clang::VarDecl>(decl);
    out.declaresMore |= !declared || declared->hasExternalStorage();
    if (declared && !declared->hasExternalStorage()) addDeclaration(out, *declared);
    auto *alias = dyn_cast<clang::TypedefNameDecl>(decl);
    if (!alias) continue;
    for (const Expr *size : variableSizesIn(alias->getUnderlyingType())) {
      Stmt &evaluation = newStmt(Kind::Expression);
      evaluation.span = evaluation.keyword = out.span;
      evaluation.expr = size;
      out.children.push_back(&evaluation);
    }
  }
}

void Lowering::addDeclaration(Stmt &out, const clang::VarDecl &decl) {
  Variable &variable = *variableOf(decl);
  Stmt &declarer = declaration(variable, nullptr);
  out.children.push_back(&declarer);
  Stmt *initialising = variable.isLocal() ? &declarer : nullptr;

  bool isInitialisedOnce = !variable.isLocal() && decl.hasInit() &&
                           context.getLangOpts().CPlusPlus && !decl.hasConstantInitialization();
  if (!decl.getType()->isDependentType() &&
      (isInitialisedOnce || decl.needsDestruction(context) || variable.isExposed ||
       llvm::isa<clang::DecompositionDecl>(decl))) {
    Stmt &effects = newStmt(Kind::Opaque);
    effects.span = effects.keyword = out.span;
    effects.name = "a declaration that runs code of its own";
    effects.isLibraryCode = variable.type->isLibrary && !isInitialisedOnce;
    out.children.push_back(&effects);
    if (isInitialisedOnce) initialising = &effects;
  }

  if (!decl.hasInit()) return;
  llvm::SaveAndRestore<const Stmt *> inStatement(cursor.statement,
                                                 initialising ? initialising : &declarer);
  variable.initialiser = lowerInitialiser(decl);
  if (initialising) initialising->expr = variable.initialiser;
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
