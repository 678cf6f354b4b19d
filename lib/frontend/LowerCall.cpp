#include "frontend/Library.h"
#include "frontend/Lowering.h"

#include "clang/AST/ASTLambda.h"
#include "clang/AST/DeclTemplate.h"
#include "llvm/Support/SaveAndRestore.h"

namespace pwadvise::frontend {
namespace {

using llvm::dyn_cast;
using llvm::isa;
using Kind = Expr::Kind;

bool copiesObject(const clang::CXXRecordDecl &closure) {
  return llvm::any_of(closure.captures(), [](const clang::LambdaCapture &capture) {
    return capture.getCaptureKind() == clang::LCK_StarThis;
  });
}

} // namespace

/// The place that a member is selected from: `object`, or what it points to.
const Expr *Lowering::lowerObject(const clang::Expr &object) {
  const Expr *lowered = lower(&object);
  if (!object.getType()->isPointerType()) return lowered;
  if (lowered->is(Kind::Address) && !lowered->span.exact) return lowered->operands[0];
  return &unwritten(Kind::Element,
                    lowered->type->isPointer() ? lowered->type->element : lowered->type,
                    lowered->span, {lowered});
}

Expr &Lowering::temporary(const clang::Expr &source, std::vector<const Expr *> value) {
  Expr &place = newExpr(Kind::Temporary, source, std::move(value));
  place.variable = &unnamedVariable(place.type, place.span);
  return place;
}

/// Whether the variables that `lambda` has captured are those of the function that calls it here.
bool Lowering::isInReach(const clang::CXXMethodDecl &lambda, const clang::Expr &object) const {
  const clang::CXXRecordDecl &closure = *lambda.getParent();
  auto *name = dyn_cast<clang::DeclRefExpr>(object.IgnoreParenImpCasts());
  auto *variable = name ? dyn_cast<clang::VarDecl>(name->getDecl()) : nullptr;
  if (!variable) return false;
  return closure.capture_size() == 0 ||
         (!copiesObject(closure) && variable->isLocalVarDecl() && variable->hasLocalStorage() &&
          variable->hasInit() &&
          isa<clang::LambdaExpr>(variable->getInit()->IgnoreUnlessSpelledInSource()));
}

Expr &Lowering::call(const clang::Expr &source, const clang::FunctionDecl &callee,
                     const Expr *object, llvm::ArrayRef<const clang::Expr *> arguments) {
  const Function *function = functionOf(callee);
  bool isMath = function->has(LibraryRole::Effect::None);
  std::vector<const Expr *> operands;
  if (object) {
    const Type *self = typeOf(llvm::cast<clang::CXXMethodDecl>(callee).getThisType());
    Expr &address = unwritten(Kind::Address, self, object->span, {object});
    address.isImplicit = true;
    operands.push_back(&address);
  }
  // `std::min({a, b, c})`
  if (isMath && arguments.size() == 1 && !cursor.expansion)
    if (auto *list = dyn_cast<clang::CXXStdInitializerListExpr>(arguments[0]->IgnoreImplicit()))
      if (auto *items = dyn_cast<clang::InitListExpr>(list->getSubExpr()->IgnoreImplicit());
          items && callee.getReturnType()->isArithmeticType() && items->getNumInits() > 0)
        arguments = items->inits();
  for (auto [at, argument] : llvm::enumerate(arguments))
    operands.push_back(isMath || at >= callee.getNumParams()
                           ? lowerValue(argument)
                           : lowerBinding(argument, callee.getParamDecl(at)->getType()));
  if (function->library)
    for (const Expr *&operand : operands)
      if (std::optional<int64_t> bytes = bytesOfMpiType(operand->span.text()))
        operand = integer(*bytes, context.IntTy);
  Expr &out = newExpr(Kind::Call, source, std::move(operands));
  out.callee = function;
  if (cursor.expansion) out.text = callee.getQualifiedNameAsString();
  return out;
}

const Expr *Lowering::lowerCall(const clang::CallExpr &expr) {
  const clang::FunctionDecl *callee = expr.getDirectCallee();
  if (!callee) return &opaque(expr, "a call through a pointer");
  auto *name = dyn_cast<clang::DeclRefExpr>(expr.getCallee()->IgnoreParenImpCasts());
  if (cursor.expansion && name && name->hasExplicitTemplateArgs()) return &opaque(expr, "");
  auto *method = dyn_cast<clang::CXXMethodDecl>(callee);
  if (method && method->isStatic() && method->getParent()->isInStdNamespace() &&
      method->getParent()->getName() == "numeric_limits" && !cursor.expansion)
    return pureCall(expr, callee->getNameAsString() + " of a type", {});
  auto *written = dyn_cast<clang::CXXOperatorCallExpr>(&expr);
  if (const Expr *lowered = method ? lowerContainerCall(expr, *method) : nullptr) return lowered;
  if (const Expr *lowered = written ? lowerIteratorCall(*written) : nullptr) return lowered;
  if (const Expr *lowered = lowerComplexCall(expr, *callee)) return lowered;
  if (method && method->isTrivial() && written && written->getOperator() == clang::OO_Equal)
    return &newExpr(Kind::Assign, expr, {lower(expr.getArg(0)), lowerValue(expr.getArg(1))});

  llvm::ArrayRef<const clang::Expr *> arguments(expr.getArgs(), expr.getNumArgs());
  const clang::Expr *object = nullptr;
  const Function *function = functionOf(*callee);
  if (method && !method->isStatic()) {
    auto *byName = dyn_cast<clang::CXXMemberCallExpr>(&expr);
    object = byName ? byName->getImplicitObjectArgument() : written ? arguments.front() : nullptr;
    if (written) arguments = arguments.drop_front();
    if (function->library && object && !method->isVirtual()) {
      Expr &out = newExpr(Kind::Opaque, expr, {lowerObject(*object)});
      for (const clang::Expr *argument : arguments)
        out.operands.push_back(argument->getType()->isArithmeticType() &&
                                       argument->getType().isConstQualified()
                                   ? lowerValue(argument)
                                   : lower(argument));
      out.text = "a call to '" + function->name + "'";
      out.isLibraryCode = true;
      return &out;
    }
    if (method->isVirtual()) return &opaque(expr, "a call to the virtual '" + function->name + "'");
    if (!object || function->library || !method->isImplicitObjectMemberFunction() ||
        isa<clang::CXXDestructorDecl>(method) ||
        (function->isLambda && !isInReach(*method, *object)))
      return &opaque(expr, "a call to '" + function->name + "'");
    if (function->isLambda) object = nullptr;
  }
  if (const Expr *expanded = expand(expr, *callee, object, arguments)) return expanded;

  Expr &out = call(expr, *callee, object ? lowerObject(*object) : nullptr, arguments);
  if (function->library || !callee->getReturnType()->isReferenceType()) return &out;
  out.type = typeOf(callee->getReturnType());
  Expr &result = newExpr(Kind::Element, expr, {&out});
  result.isImplicit = true;
  return &result;
}

/// A constructor of plain data is a call that fills in a temporary.
const Expr *Lowering::lowerConstruction(const clang::CXXConstructExpr &expr) {
  const clang::CXXConstructorDecl &constructor = *expr.getConstructor();
  llvm::ArrayRef<const clang::Expr *> arguments(expr.getArgs(), expr.getNumArgs());
  bool isIterator = arguments.size() == 1 && !pointerIn(expr.getType()).isNull() &&
                    !pointerIn(arguments[0]->getType()).isNull();
  if (arguments.size() == 1 && (constructor.isTrivial() || isIterator))
    return lowerValue(arguments[0]);
  if (isStandardComplex(expr.getType()))
    return pureCall(expr, typeOf(expr.getType())->spelling, arguments);
  if (constructor.isTrivial() && !cursor.expansion) return &newExpr(Kind::List, expr);
  if (functionOf(constructor)->library || !constructor.isUserProvided() || !cursor.function ||
      !expr.getType()->isRecordType() || !typeOf(expr.getType())->isPlainData) {
    Expr &out = opaque(expr, "a constructor");
    out.isLibraryCode = out.type->isLibrary;
    return &out;
  }
  return &call(expr, constructor, &temporary(expr, {}), arguments);
}

const Expr *Lowering::lowerLambda(const clang::LambdaExpr &expr) {
  Expr &closure = opaque(expr, "a lambda");
  if (expr.getLambdaClass()->isTriviallyCopyable()) closure.kind = Kind::Closure;
  llvm::SaveAndRestore onCopy(cursor.self,
                              copiesObject(*expr.getLambdaClass()) ? nullptr : cursor.self);
  if (const clang::FunctionTemplateDecl *generic = expr.getDependentCallOperator())
    for (const clang::FunctionDecl *instance : generic->specializations()) define(*instance);
  define(*expr.getCallOperator());
  return &closure;
}

} // namespace pwadvise::frontend
