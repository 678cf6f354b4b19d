#include "frontend/Lowering.h"

#include "clang/AST/ASTLambda.h"
#include "clang/AST/DeclTemplate.h"

namespace pwadvise::frontend {
namespace {

using llvm::dyn_cast;
using llvm::isa;
using Kind = Expr::Kind;

/// The operand of a node that means nothing of its own.
const clang::Expr *wrappedBy(const clang::Expr &expr) {
  if (auto *e = dyn_cast<clang::FullExpr>(&expr)) return e->getSubExpr();
  if (auto *e = dyn_cast<clang::CXXDefaultArgExpr>(&expr)) return e->getExpr();
  if (auto *e = dyn_cast<clang::CXXDefaultInitExpr>(&expr)) return e->getExpr();
  if (auto *e = dyn_cast<clang::InitListExpr>(&expr))
    if (e->getNumInits() == 1 && e->getType()->isScalarType()) return e->getInit(0);
  const clang::Expr *inner = expr.IgnoreParens();
  return inner == &expr ? nullptr : inner;
}

/// Calls `found` on each declaration below file scope that `stmt` names.
void findLocalNames(const clang::Stmt &stmt, llvm::function_ref<void(const clang::Decl &)> found) {
  const clang::Decl *named = nullptr;
  if (auto *e = dyn_cast<clang::DeclRefExpr>(&stmt)) named = e->getDecl();
  if (auto *e = dyn_cast<clang::MemberExpr>(&stmt); e && e->isImplicitAccess())
    named = e->getMemberDecl();
  if (auto *e = dyn_cast<clang::SubstNonTypeTemplateParmExpr>(&stmt)) found(*e->getParameter());
  if (auto *e = dyn_cast<clang::UnaryExprOrTypeTraitExpr>(&stmt); e && e->isArgumentType()) {
    clang::QualType type = e->getArgumentType();
    if (auto *parameter = type->getAs<clang::SubstTemplateTypeParmType>())
      found(*parameter->getReplacedParameter());
    if (auto *alias = type->getAs<clang::TypedefType>())
      named = alias->getDecl();
    else
      named = type->getAsTagDecl();
  }
  if (named && !named->getDeclContext()->getRedeclContext()->isTranslationUnit()) found(*named);
  for (const clang::Stmt *child : stmt.children())
    if (child) findLocalNames(*child, found);
}

void findVariables(const clang::Stmt &stmt,
                   llvm::function_ref<void(const clang::VarDecl &)> found) {
  if (auto *e = dyn_cast<clang::DeclRefExpr>(&stmt))
    if (auto *variable = dyn_cast<clang::VarDecl>(e->getDecl())) found(*variable);
  for (const clang::Stmt *child : stmt.children())
    if (child) findVariables(*child, found);
}

bool isErrnoLocation(const clang::Expr &pointer) {
  auto *call = dyn_cast<clang::CallExpr>(pointer.IgnoreParenImpCasts());
  const clang::FunctionDecl *callee = call ? call->getDirectCallee() : nullptr;
  return callee && callee->getIdentifier() && callee->getName() == "__errno_location";
}

} // namespace

Operator operatorOf(clang::BinaryOperatorKind opcode) {
  switch (opcode) {
  case clang::BO_Add: return Operator::Add;
  case clang::BO_Sub: return Operator::Subtract;
  case clang::BO_Mul: return Operator::Multiply;
  case clang::BO_Div: return Operator::Divide;
  case clang::BO_Rem: return Operator::Remainder;
  case clang::BO_Shl: return Operator::ShiftLeft;
  case clang::BO_Shr: return Operator::ShiftRight;
  case clang::BO_And: return Operator::BitAnd;
  case clang::BO_Or: return Operator::BitOr;
  case clang::BO_Xor: return Operator::BitXor;
  case clang::BO_LAnd: return Operator::And;
  case clang::BO_LOr: return Operator::Or;
  case clang::BO_LT: return Operator::Less;
  case clang::BO_LE: return Operator::LessEqual;
  case clang::BO_GT: return Operator::Greater;
  case clang::BO_GE: return Operator::GreaterEqual;
  case clang::BO_EQ: return Operator::Equal;
  case clang::BO_NE: return Operator::NotEqual;
  case clang::BO_Comma: return Operator::Comma;
  default: return Operator::None;
  }
}

Expr &Lowering::newExpr(Kind kind, const clang::Expr &source, std::vector<const Expr *> operands,
                        Operator op) {
  Expr &out =
      program.expressions.emplace_back(Expr{.kind = kind,
                                            .type = typeOf(source.getType()),
                                            .span = locations.spanOf(source.getSourceRange()),
                                            .operands = std::move(operands),
                                            .op = op});
  bool mayFold = kind == Kind::Load || llvm::all_of(out.operands, [](const Expr *operand) {
                   return operand->value || operand->is(Kind::Literal);
                 });
  if (mayFold && source.isPRValue()) out.value = valueOf(source);
  if (cursor.expansion) out.span.exact = false;
  return out;
}

Expr &Lowering::unwritten(Kind kind, const Type *type, Span near,
                          std::vector<const Expr *> operands, Operator op) {
  near.exact = false;
  return program.expressions.emplace_back(
      Expr{.kind = kind, .type = type, .span = near, .operands = std::move(operands), .op = op});
}

Variable &Lowering::unnamedVariable(const Type *type, Span near) {
  return program.variables.emplace_back(
      Variable{.type = type, .span = near, .function = cursor.function});
}

std::optional<int64_t> Lowering::valueOf(const clang::Expr &expr) const {
  clang::Expr::EvalResult result;
  if (expr.getType().isNull() || expr.isInstantiationDependent() ||
      !expr.EvaluateAsInt(result, context))
    return std::nullopt;
  return result.Val.getInt().tryExtValue();
}

Expr &Lowering::opaque(const clang::Expr &expr, std::string what) {
  std::vector<const Expr *> operands;
  for (const clang::Stmt *child : expr.children())
    if (auto *operand = llvm::dyn_cast_or_null<clang::Expr>(child))
      operands.push_back(lower(operand));
  Expr &out = newExpr(Kind::Opaque, expr, std::move(operands));
  out.text = std::move(what);
  return out;
}

const Expr *Lowering::constant(const clang::Expr &expr, std::string name) {
  Expr &out = newExpr(Kind::Constant, expr);
  out.text = std::move(name);
  findLocalNames(expr, [&](const clang::Decl &decl) {
    Span declared = locations.spanOf(decl.getLocation());
    if (!out.localName || out.localName->begin < declared.begin) out.localName = declared;
  });
  findVariables(expr,
                [&](const clang::VarDecl &decl) { out.measured.push_back(variableOf(decl)); });
  out.isSizeOf = isa<clang::UnaryExprOrTypeTraitExpr>(expr);
  // The caller of an accessor is in another scope.
  if (!cursor.expansion || !out.value || (!out.localName && !out.text.empty())) return &out;
  return spelledOut(integer(*out.value, expr.getType()), expr.getType());
}

const Expr *Lowering::integer(int64_t value, clang::QualType type) {
  return &program.expressions.emplace_back(Expr{
      .kind = Kind::Literal, .type = typeOf(type), .text = std::to_string(value), .value = value});
}

const Expr *Lowering::lower(const clang::Expr *expr) {
  if (!expr) return nullptr;
  if (expr->getBeginLoc().isMacroID() && expr->isPRValue() && !isa<clang::ImplicitCastExpr>(expr)) {
    std::string macro = locations.macroThatIs(expr->getSourceRange());
    if (!macro.empty() && valueOf(*expr)) {
      bool isBare = isa<clang::BinaryOperator, clang::ConditionalOperator>(expr);
      return constant(*expr, isBare ? "(" + macro + ")" : macro);
    }
  }
  if (auto *e = dyn_cast<clang::CXXRewrittenBinaryOperator>(expr))
    return lower(e->getSemanticForm());
  if (const clang::Expr *inner = wrappedBy(*expr)) {
    const Expr *lowered = lower(inner);
    // A directive does not reach the variables in a default, which is written elsewhere.
    if (!isa<clang::CXXDefaultArgExpr, clang::CXXDefaultInitExpr>(expr) || lowered->value ||
        !anyExpr(*lowered, [](const Expr &part) { return part.variable; }))
      return lowered;
    Expr &hidden = newExpr(Kind::Opaque, *expr, {lowered});
    hidden.text = "a default argument or initialiser that uses a variable";
    return &hidden;
  }

  const Expr *lowered = lowerUnnamed(*expr);
  llvm::APFloat number(0.0);
  bool maySpellInfinity = lowered->is(Kind::Call) || lowered->op == Operator::Divide;
  if (maySpellInfinity && lowered->type->isFloating() && !expr->isInstantiationDependent() &&
      expr->EvaluateAsFloat(number, context) && number.isInfinity()) {
    Expr &infinite = newExpr(Kind::Literal, *expr);
    infinite.infinity = number.isNegative() ? -1 : 1;
    infinite.text = number.isNegative() ? "(-1.0 / 0.0)" : "(1.0 / 0.0)";
    return &infinite;
  }
  return lowered;
}

/// The value of `expr`, which is loaded if `expr` is a place.
const Expr *Lowering::lowerValue(const clang::Expr *expr) {
  if (expr->isPRValue()) return lower(expr);
  const clang::Expr *place = expr->IgnoreParenNoopCasts(context);
  if (!context.hasSameUnqualifiedType(place->getType(), expr->getType())) place = expr;
  if (const Expr *argument = lowerArgument(*place, /*isLoaded=*/true)) return argument;
  if (auto *e = dyn_cast<clang::CompoundLiteralExpr>(place)) return lower(e->getInitializer());
  if (auto *e = dyn_cast<clang::MaterializeTemporaryExpr>(place)) return lower(e->getSubExpr());
  if (auto *e = dyn_cast<clang::ConditionalOperator>(place))
    return &newExpr(Kind::Conditional, *e,
                    {lower(e->getCond()), lowerValue(e->getLHS()), lowerValue(e->getRHS())});

  const Expr *lowered = lower(place);
  // In C++ these give references, but the model has them give values.
  if (lowered->is(Kind::Assign) || lowered->is(Kind::Constant) ||
      (lowered->is(Kind::Call) && lowered->callee->has(LibraryRole::Effect::None)))
    return lowered;
  Expr &load = newExpr(Kind::Load, *expr, {lowered});
  if (lowered->variable && lowered->type->isConst) load.value = valueOf(*expr);
  auto *name = dyn_cast<clang::DeclRefExpr>(place);
  if (!cursor.expansion || !name || !name->getDecl()->isCXXClassMember()) return &load;
  return load.value ? spelledOut(integer(*load.value, expr->getType()), expr->getType())
                    : &opaque(*expr, "");
}

/// What a variable or parameter of type `to` receives from `expr`.
const Expr *Lowering::lowerBinding(const clang::Expr *expr, clang::QualType to) {
  if (!to->isReferenceType()) return lower(expr);
  Expr &address = newExpr(Kind::Address, *expr, {lower(expr)});
  address.type = typeOf(to);
  address.isImplicit = true;
  return &address;
}

const Expr *Lowering::lowerInitialiser(const clang::VarDecl &decl) {
  auto *construction = dyn_cast<clang::CXXConstructExpr>(decl.getInit());
  if (construction && construction->getNumArgs() == 0 &&
      construction->getConstructor()->isTrivial())
    return nullptr;
  // `std::max` gives a reference to one of its arguments, which the model takes for a value.
  if (auto *call = dyn_cast<clang::CallExpr>(decl.getInit()->IgnoreImplicit());
      call && decl.getType()->isReferenceType() && call->isLValue() && call->getDirectCallee() &&
      functionOf(*call->getDirectCallee())->has(LibraryRole::Effect::None)) {
    Expr &reference = opaque(*call, "a reference to the result of a library call");
    reference.type = typeOf(decl.getType());
    return &reference;
  }
  return lowerBinding(decl.getInit(), decl.getType());
}

const Expr *Lowering::lowerUnnamed(const clang::Expr &expr) {
  if (isa<clang::IntegerLiteral, clang::FloatingLiteral, clang::CharacterLiteral,
          clang::CXXBoolLiteralExpr, clang::CXXNullPtrLiteralExpr, clang::GNUNullExpr,
          clang::ImaginaryLiteral>(expr)) {
    // The 10 in `#define N 10 + 5` changes with the macro, but has no name to be followed by.
    bool isFragment =
        isa<clang::IntegerLiteral>(expr) && locations.isInBareMacro(expr.getExprLoc());
    if (isFragment) return constant(expr, "");
    Expr &literal = newExpr(Kind::Literal, expr);
    literal.text = locations.spellingOf(expr.getExprLoc());
    return &literal;
  }
  if (isa<clang::ImplicitValueInitExpr, clang::CXXScalarValueInitExpr>(expr))
    return integer(0, expr.getType());
  if (isa<clang::StringLiteral, clang::PredefinedExpr>(expr)) return &newExpr(Kind::String, expr);
  if (const Expr *argument = lowerArgument(expr, /*isLoaded=*/false)) return argument;
  if (auto *e = dyn_cast<clang::DeclRefExpr>(&expr))
    return lowerName(expr, *e->getDecl(), e->refersToEnclosingVariableOrCapture());
  if (auto *e = dyn_cast<clang::CastExpr>(&expr)) return lowerCast(*e);
  if (auto *e = dyn_cast<clang::UnaryOperator>(&expr)) return lowerUnary(*e);
  if (auto *e = dyn_cast<clang::BinaryOperator>(&expr)) return lowerBinary(*e);
  if (auto *e = dyn_cast<clang::MemberExpr>(&expr)) return lowerMember(*e);
  if (auto *e = dyn_cast<clang::CallExpr>(&expr)) return lowerCall(*e);
  if (auto *e = dyn_cast<clang::LambdaExpr>(&expr)) return lowerLambda(*e);
  if (auto *e = dyn_cast<clang::ArraySubscriptExpr>(&expr);
      e && e->getBase()->getType()->isPointerType())
    return &newExpr(Kind::Element, expr, {lower(e->getBase()), lower(e->getIdx())});
  if (auto *e = dyn_cast<clang::ConditionalOperator>(&expr); e && e->isPRValue())
    return &newExpr(Kind::Conditional, expr,
                    {lower(e->getCond()), lower(e->getLHS()), lower(e->getRHS())});
  if (auto *e = dyn_cast<clang::SubstNonTypeTemplateParmExpr>(&expr); e && valueOf(expr))
    return constant(expr, e->getParameter()->getNameAsString());
  if (isa<clang::UnaryExprOrTypeTraitExpr, clang::OffsetOfExpr>(expr) && valueOf(expr)) {
    Span span = locations.spanOf(expr.getSourceRange());
    return constant(expr, span.exact ? std::string(span.text()) : "");
  }
  if (auto *e = dyn_cast<clang::InitListExpr>(&expr)) {
    Expr &list = opaque(*e, "");
    if (llvm::all_of(e->inits(), [](const clang::Expr *item) { return item && item->isPRValue(); }))
      list.kind = Kind::List;
    return &list;
  }
  if (isa<clang::CXXThisExpr>(expr)) return lowerThis(expr);
  if (auto *e = dyn_cast<clang::CXXConstructExpr>(&expr)) return lowerConstruction(*e);
  if (auto *e = dyn_cast<clang::MaterializeTemporaryExpr>(&expr); e && cursor.function)
    return &temporary(expr, {lower(e->getSubExpr())});
  if (auto *e = dyn_cast<clang::StmtExpr>(&expr)) {
    Expr &block = opaque(expr, "a statement expression");
    if (cursor.function) block.statement = lower(static_cast<const clang::Stmt *>(e->getSubStmt()));
    return &block;
  }
  if (auto *e = dyn_cast<clang::CXXNewExpr>(&expr); e && e->getNumPlacementArgs() == 0) {
    Expr &allocation = opaque(expr, "'new'");
    allocation.isAllocation = e->getOperatorNew() && e->getOperatorNew()->isGlobal();
    return &allocation;
  }
  Expr &other = opaque(expr, isa<clang::CXXThrowExpr>(expr) ? "'throw'" : "");
  auto *deletion = dyn_cast<clang::CXXDeleteExpr>(&expr);
  other.isRelease = deletion && deletion->getDestroyedType()->isScalarType();
  other.isLibraryCode = isa<clang::CXXThrowExpr, clang::CXXBindTemporaryExpr>(expr) &&
                        (other.type->isLibrary || isa<clang::CXXThrowExpr>(expr));
  return &other;
}

/// The object that a reference names.
const Expr *Lowering::referent(const clang::Expr &expr, Expr &reference) {
  Expr &load = newExpr(Kind::Load, expr, {&reference});
  load.type = reference.type;
  Expr &object = newExpr(Kind::Element, expr, {&load});
  object.isImplicit = true;
  return &object;
}

const Expr *Lowering::lowerName(const clang::Expr &expr, const clang::ValueDecl &decl,
                                bool isCapture) {
  if (isa<clang::EnumConstantDecl>(decl) && valueOf(expr)) {
    Span span = locations.spanOf(expr.getSourceRange());
    return constant(expr, span.exact ? std::string(span.text()) : decl.getNameAsString());
  }
  if (auto *function = dyn_cast<clang::FunctionDecl>(&decl)) {
    functionOf(*function)->hasIndirectCallers = true;
    Expr &address = opaque(expr, "the address of a function");
    address.isLibraryCode = functionOf(*function)->library.has_value();
    return &address;
  }
  auto *declared = dyn_cast<clang::VarDecl>(&decl);
  if (!declared) return &opaque(expr, "");
  Variable *variable = variableOf(*declared);
  Expr &name = newExpr(Kind::Variable, expr);
  if (name.span.text().starts_with("::") && !variable->name.starts_with("::"))
    variable->name.insert(0, "::");
  name.variable = variable;
  name.type = variable->type;
  if (isCapture && !noteCapture(name, *declared)) {
    variable->isExposed = true;
    return &opaque(expr, "a captured variable");
  }
  return variable->type->isReference ? referent(expr, name) : &name;
}

/// Lets a lambda's name for a variable stand for that variable, unless it is a copy that may
/// change.
bool Lowering::noteCapture(Expr &name, const clang::VarDecl &decl) {
  const clang::DeclContext *scope = cursor.expansion ? cursor.expansion->callee : cursor.decl;
  for (; scope && clang::isLambdaCallOperator(scope);
       scope = clang::getLambdaAwareParentOfDeclContext(const_cast<clang::DeclContext *>(scope))) {
    auto *lambda = llvm::cast<clang::CXXMethodDecl>(scope);
    for (const clang::LambdaCapture &capture : lambda->getParent()->captures()) {
      if (!capture.capturesVariable() || capture.getCapturedVar() != &decl ||
          capture.getCaptureKind() == clang::LCK_ByRef)
        continue;
      if (!lambda->isConst() || !decl.getType()->isScalarType()) return false;
      name.isCopy = true;
    }
  }
  if (!cursor.function || decl.isInitCapture()) return false;
  if (cursor.function->isLambda && !llvm::is_contained(cursor.function->captures, name.variable))
    cursor.function->captures.push_back(name.variable);
  return true;
}

const Expr *Lowering::lowerThis(const clang::Expr &expr) {
  if (cursor.expansion && cursor.expansion->object) return lowerExpandedThis();
  if (!cursor.self) return &opaque(expr, "");
  if (cursor.function->isLambda && !llvm::is_contained(cursor.function->captures, cursor.self))
    cursor.function->captures.push_back(cursor.self);
  Span near = locations.spanOf(expr.getSourceRange());
  Expr &self = unwritten(Kind::Variable, cursor.self->type, near);
  self.variable = cursor.self;
  return &unwritten(Kind::Load, self.type, near, {&self});
}

const Expr *Lowering::lowerCast(const clang::CastExpr &expr) {
  const clang::Expr *operand = expr.getSubExpr();
  switch (expr.getCastKind()) {
  case clang::CK_LValueToRValue: return lowerValue(operand);
  case clang::CK_ArrayToPointerDecay: return &newExpr(Kind::Decay, expr, {lower(operand)});
  case clang::CK_DerivedToBase:
  case clang::CK_UncheckedDerivedToBase: {
    // The base's fields are taken for the derived class's own.
    const Type *from = typeOf(operand->getType()), *to = typeOf(expr.getType());
    bool isPlain =
        isa<clang::ImplicitCastExpr>(expr) &&
        (from->isPointer() ? from->element->isKindOf(*to->element) : from->isKindOf(*to));
    if (isPlain) return lower(operand);
    Expr &conversion = opaque(expr, "a conversion to a base class");
    conversion.isLibraryCode = from->isLibrary;
    return &conversion;
  }
  case clang::CK_NoOp:
  case clang::CK_ConstructorConversion:
  case clang::CK_UserDefinedConversion:
  case clang::CK_ToVoid:
    if (!expr.isPRValue()) return lower(operand);
    return cursor.expansion && isa<clang::ExplicitCastExpr>(expr)
               ? spelledOut(lowerValue(operand), expr.getType())
               : lowerValue(operand);
  default: break;
  }
  if (expr.getCastKind() == clang::CK_FunctionToPointerDecay) return lower(operand);
  if (!expr.isPRValue() || !operand->isPRValue() || expr.path_size() > 0) return &opaque(expr, "");
  Expr &conversion = newExpr(Kind::Convert, expr, {lower(operand)});
  conversion.isImplicit = isa<clang::ImplicitCastExpr>(expr);
  if (auto *cast = dyn_cast<clang::ExplicitCastExpr>(&expr))
    llvm::append_range(conversion.operands, variableSizesIn(cast->getTypeAsWritten()));
  conversion.infinity = conversion[0].infinity;
  if (cursor.expansion) conversion.type = portableTypeOf(expr.getType());
  return &conversion;
}

const Expr *Lowering::lowerUnary(const clang::UnaryOperator &expr) {
  const clang::Expr *operand = expr.getSubExpr();
  if (expr.isIncrementDecrementOp()) {
    Expr &step = newExpr(Kind::Assign, expr, {lower(operand), integer(1, context.IntTy)},
                         expr.isIncrementOp() ? Operator::Add : Operator::Subtract);
    step.yieldsOldValue = expr.isPostfix();
    bool isNarrow = step.type->isIntegral() && step.type->bytes < 4;
    step.computedIn = isNarrow ? typeOf(context.IntTy) : step.type;
    return &step;
  }
  switch (expr.getOpcode()) {
  case clang::UO_Plus: return lower(operand);
  case clang::UO_AddrOf: return &newExpr(Kind::Address, expr, {lower(operand)});
  case clang::UO_Not: return &newExpr(Kind::Unary, expr, {lower(operand)}, Operator::Complement);
  case clang::UO_LNot: return &newExpr(Kind::Unary, expr, {lower(operand)}, Operator::Not);
  case clang::UO_Minus: {
    Expr &negation = newExpr(Kind::Unary, expr, {lower(operand)}, Operator::Negate);
    negation.infinity = -negation[0].infinity;
    return &negation;
  }
  case clang::UO_Deref: {
    if (isa<clang::CXXThisExpr>(operand)) return lowerObject(*operand);
    if (!isErrnoLocation(*operand)) return &newExpr(Kind::Element, expr, {lower(operand)});
    Expr &name = newExpr(Kind::Variable, expr);
    name.variable = errnoVariable();
    return &name;
  }
  default: return &opaque(expr, "");
  }
}

const Expr *Lowering::lowerBinary(const clang::BinaryOperator &expr) {
  auto *compound = dyn_cast<clang::CompoundAssignOperator>(&expr);
  Operator op =
      operatorOf(compound ? expr.getOpForCompoundAssignment(expr.getOpcode()) : expr.getOpcode());
  if (!expr.isAssignmentOp() && op == Operator::None) return &opaque(expr, "");
  Expr &out = newExpr(expr.isAssignmentOp() ? Kind::Assign : Kind::Binary, expr,
                      {lower(expr.getLHS()), lower(expr.getRHS())}, op);
  if (compound) out.computedIn = typeOf(compound->getComputationResultType());
  return &out;
}

const Expr *Lowering::lowerMember(const clang::MemberExpr &expr) {
  auto *field = dyn_cast<clang::FieldDecl>(expr.getMemberDecl());
  if (!field) {
    Expr &member = opaque(expr, "");
    member.operands.push_back(lowerName(expr, *expr.getMemberDecl(), false));
    return &member;
  }
  Expr &member = newExpr(Kind::Member, expr, {lowerObject(*expr.getBase())});
  member.field = fieldOf(*field);
  if (!field->getType()->isReferenceType()) return &member;
  member.type = typeOf(field->getType());
  return referent(expr, member);
}

} // namespace pwadvise::frontend
