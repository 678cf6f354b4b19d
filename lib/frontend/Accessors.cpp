// A member function or a lambda that only returns an expression is lowered as that expression, so
// that `u(i, j)` is to every analysis what `u.values[i * u.cols + j]` is.
#include "frontend/Lowering.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace pwadvise::frontend {
namespace {

using llvm::dyn_cast;
using llvm::isa;
using Kind = Expr::Kind;

const clang::Expr *resultOf(const clang::FunctionDecl &function) {
  auto *body = llvm::dyn_cast_or_null<clang::CompoundStmt>(function.getBody());
  auto *only =
      body && body->size() == 1 ? dyn_cast<clang::ReturnStmt>(body->body_front()) : nullptr;
  return only && !function.isTemplated() && !function.isVariadic() ? only->getRetValue() : nullptr;
}

/// Whether a device could not run the function as it is, or not be told of it.
bool needsExpanding(const clang::FunctionDecl &function) {
  return isa<clang::CXXMethodDecl>(function) ||
         llvm::any_of(function.parameters(), [](const clang::ParmVarDecl *parameter) {
           clang::QualType type = parameter->getType();
           return type->isReferenceType() &&
                  !type->getPointeeType().isTriviallyCopyableType(parameter->getASTContext());
         });
}

bool names(const clang::Stmt &stmt, const clang::Decl &decl) {
  auto *name = dyn_cast<clang::DeclRefExpr>(&stmt);
  return name ? name->getDecl() == &decl
              : llvm::any_of(stmt.children(), [&](const clang::Stmt *child) {
                  return child && names(*child, decl);
                });
}

bool isOwn(const clang::Expr *expr, const clang::FieldDecl &field) {
  auto *member = dyn_cast<clang::MemberExpr>(expr->IgnoreParenImpCasts());
  return member && member->getMemberDecl() == &field &&
         isa<clang::CXXThisExpr>(member->getBase()->IgnoreParenImpCasts());
}

/// Whether a subscript is 0 when every argument is.
bool startsAtZero(const clang::Expr *index) {
  index = index->IgnoreParenCasts();
  if (auto *name = dyn_cast<clang::DeclRefExpr>(index))
    return isa<clang::ParmVarDecl>(name->getDecl());
  auto *binary = dyn_cast<clang::BinaryOperator>(index);
  if (!binary) return false;
  bool left = startsAtZero(binary->getLHS()), right = startsAtZero(binary->getRHS());
  return binary->getOpcode() == clang::BO_Mul
             ? left || right
             : binary->getOpcode() == clang::BO_Add && left && right;
}

bool isFirstElement(const clang::Expr *expr, const clang::FieldDecl &field) {
  expr = expr->IgnoreParenImpCasts();
  if (auto *e = dyn_cast<clang::ArraySubscriptExpr>(expr))
    return field.getType()->isPointerType() && isOwn(e->getBase(), field) &&
           startsAtZero(e->getIdx());
  auto *e = dyn_cast<clang::CXXOperatorCallExpr>(expr);
  return e && e->getOperator() == clang::OO_Subscript && isOwn(e->getArg(0), field) &&
         startsAtZero(e->getArg(1));
}

/// The call of `method` with every argument 0, unless another overload might take it.
std::optional<std::string> callWithZeros(const clang::CXXMethodDecl &method) {
  for (const clang::NamedDecl *decl : method.getParent()->lookup(method.getDeclName())) {
    auto *other = dyn_cast<clang::CXXMethodDecl>(decl);
    if (!other) return std::nullopt;
    if (other->getMinRequiredArguments() > method.getNumParams() ||
        other->getNumParams() < method.getNumParams())
      continue;
    if (other->getAccess() != clang::AS_public || !resultOf(*other) != !resultOf(method) ||
        !std::ranges::equal(other->parameters(), method.parameters(), [](auto *a, auto *b) {
          return a->getType()->isIntegerType() && !a->getType()->isEnumeralType() &&
                 a->getType().getCanonicalType() == b->getType().getCanonicalType();
        }))
      return std::nullopt;
  }
  std::string zeros = llvm::join(std::vector<std::string>(method.getNumParams(), "0"), ", ");
  if (method.getOverloadedOperator() == clang::OO_Subscript) return "[" + zeros + "]";
  if (method.getOverloadedOperator() == clang::OO_Call) return "(" + zeros + ")";
  if (!method.getIdentifier()) return std::nullopt;
  return method.getNameAsString() + "(" + zeros + ")";
}

std::optional<Getter> asGetter(const clang::CXXMethodDecl &method, const clang::FieldDecl &field) {
  const clang::Expr *result = resultOf(method);
  if (!result || method.getAccess() != clang::AS_public || method.isVirtual() ||
      method.isStatic() || method.getRefQualifier() == clang::RQ_RValue ||
      result->HasSideEffects(field.getASTContext(), false))
    return std::nullopt;
  const clang::ASTContext &context = field.getASTContext();
  const clang::Expr *bare = result->IgnoreParenImpCasts();
  std::optional<std::string> call = callWithZeros(method);
  clang::QualType type = method.getReturnType();
  if (!call || !context.hasSameUnqualifiedType(type.getNonReferenceType(), bare->getType()))
    return std::nullopt;

  Getter getter{.call = *call, .isConst = method.isConst()};
  if (isOwn(bare, field)) return getter;
  if (auto *e = dyn_cast<clang::CXXMemberCallExpr>(bare);
      e && e->getMethodDecl() && isOwn(e->getImplicitObjectArgument(), field)) {
    getter.part = e->getMethodDecl()->getNameAsString() + "()";
    return getter;
  }
  auto *address = dyn_cast<clang::UnaryOperator>(bare);
  getter.givesFirstElement = type->isLValueReferenceType();
  if (!getter.givesFirstElement && (!address || address->getOpcode() != clang::UO_AddrOf))
    return std::nullopt;
  if (!isFirstElement(getter.givesFirstElement ? bare : address->getSubExpr(), field))
    return std::nullopt;
  if (!field.getType()->isPointerType())
    getter.part =
        field.getType()->getAsCXXRecordDecl()->getName() == "unique_ptr" ? "get()" : "data()";
  return getter;
}

} // namespace

std::vector<Getter> gettersOf(const clang::FieldDecl &field) {
  std::vector<Getter> getters;
  for (const clang::CXXMethodDecl *method :
       llvm::cast<clang::CXXRecordDecl>(field.getParent())->methods()) {
    std::optional<Getter> getter = asGetter(*method, field);
    if (!getter) continue;
    // The first is used. A number is best read without a cast, and data may have to be written.
    bool isNumber = field.getType()->isArithmeticType() || getter->part == "size()";
    getters.insert(getter->isConst == isNumber ? getters.begin() : getters.end(), *getter);
  }
  return getters;
}

/// `type`, by a name that holds outside the class or template that uses it.
const Type *Lowering::portableTypeOf(clang::QualType type) {
  auto *alias = type->getAs<clang::TypedefType>();
  bool isGlobal =
      alias && alias->getDecl()->getDeclContext()->getRedeclContext()->isTranslationUnit();
  return typeOf(isGlobal ? type : type.getCanonicalType());
}

/// `value` with a cast, where only a parameter or a return type gave it `type`.
const Expr *Lowering::spelledOut(const Expr *value, clang::QualType type) {
  const Type *wanted = portableTypeOf(type.getUnqualifiedType());
  const Expr &bare = withoutImplicitConversions(*value);
  bool isInt = bare.is(Kind::Literal) && !bare.span.file && bare.value >= 0;
  if (!type->isArithmeticType() || wanted->identity == (isInt ? "int" : bare.type->identity))
    return value;
  Expr &cast = unwritten(Kind::Convert, wanted, value->span, {&bare});
  cast.value = value->value;
  return &cast;
}

/// What the accessor was passed, if `name` is one of its parameters.
const Expr *Lowering::lowerArgument(const clang::Expr &name, bool isLoaded) {
  auto *reference = dyn_cast<clang::DeclRefExpr>(&name);
  auto *parameter = reference ? dyn_cast<clang::ParmVarDecl>(reference->getDecl()) : nullptr;
  if (!cursor.expansion || !parameter || parameter->getDeclContext() != cursor.expansion->callee)
    return nullptr;
  const clang::Expr *argument = cursor.expansion->arguments[parameter->getFunctionScopeIndex()];
  bool isReference = parameter->getType()->isReferenceType();
  if (!isLoaded && !isReference) return &opaque(name, "");
  llvm::SaveAndRestore inCaller(cursor.expansion, cursor.expansion->outer);
  return isLoaded ? spelledOut(lowerValue(argument), name.getType()) : lower(argument);
}

const Expr *Lowering::lowerExpandedThis() {
  const clang::Expr &object = *cursor.expansion->object;
  llvm::SaveAndRestore inCaller(cursor.expansion, cursor.expansion->outer);
  const Expr *lowered = lower(&object);
  if (object.getType()->isPointerType()) return lowered;
  return &unwritten(Kind::Address, typeOf(context.getPointerType(object.getType())), lowered->span,
                    {lowered});
}

/// Whether the name that `part` of an accessor is written with is hidden or redefined in its
/// caller.
bool Lowering::meansAnotherThing(const Expr &part) {
  bool isCast = part.is(Kind::Convert) && !part.isImplicit;
  if (!isCast && !part.is(Kind::Constant) && !part.is(Kind::Call)) return false;
  std::string name =
      llvm::StringRef(isCast ? part.type->spelling : part.text).trim("()").split("::").first.str();
  auto isUndefined = [&](const PreprocessorLine &line) {
    return line.kind == PreprocessorLine::Kind::Definition && !line.words.empty() &&
           line.words[0] == name && llvm::StringRef(line.span.text()).contains("undef");
  };
  return scopeOf(*cursor.decl)->hides(name) ||
         llvm::any_of(cursor.function->span.file->preprocessorLines, isUndefined);
}

const Expr *Lowering::expand(const clang::CallExpr &call, const clang::FunctionDecl &declared,
                             const clang::Expr *object,
                             llvm::ArrayRef<const clang::Expr *> arguments) {
  const clang::FunctionDecl *callee = declared.getDefinition();
  const clang::Expr *result = callee ? resultOf(*callee) : nullptr;
  // The text of a conversion's call is that of its object, which elsewhere means something else.
  if (!result || isa<clang::CXXConversionDecl>(callee) || !cursor.function || callee->isWeak() ||
      functionOf(*callee)->library || !needsExpanding(*callee) ||
      !(call.isGLValue() || call.getType()->isScalarType()) ||
      !llvm::all_of(callee->parameters(),
                    [&](auto *parameter) { return names(*result, *parameter); }))
    return nullptr;
  for (const Expansion *outer = cursor.expansion; outer; outer = outer->outer)
    if (outer->callee == callee) return nullptr;
  if (object && !isPure(*lowerObject(*object))) return nullptr;

  Span span = newExpr(Kind::Opaque, call).span;
  Expansion expansion{callee, object, arguments, cursor.expansion};
  llvm::SaveAndRestore inCallee(cursor.expansion, static_cast<const Expansion *>(&expansion));
  const Expr *body = call.isGLValue() ? lower(result) : spelledOut(lower(result), call.getType());
  auto isUnwritable = [&](const Expr &part) {
    return (!part.span.exact && meansAnotherThing(part)) ||
           (part.type->isEnum && part.is(Kind::Literal)) || part.is(Kind::Temporary) ||
           part.is(Kind::String) || part.is(Kind::List) || part.is(Kind::Closure) ||
           (part.type->isClass && part.is(Kind::Call));
  };
  if (!isPure(*body) || anyExpr(*body, isUnwritable)) return nullptr;
  Expr &out = program.expressions.emplace_back(*body);
  out.span = span;
  out.accessor = functionOf(*callee);
  return &out;
}

} // namespace pwadvise::frontend
