// The classes of the C++ library that numerical loops use, as the plain data that they stand for:
//
//   v[i]        Element(Load(Member(v, "data()")), i)      vector, span, unique_ptr<T[]>
//   a[i]        Element(Decay(Member(a, "")), i)           array
//   z * w       Binary(Multiply, z, w)                     complex
#include "frontend/Lowering.h"

#include "clang/AST/DeclTemplate.h"

namespace pwadvise::frontend {
namespace {

using llvm::dyn_cast;
using Kind = Expr::Kind;

const clang::ClassTemplateSpecializationDecl *standardClassOf(clang::QualType type) {
  auto *record =
      llvm::dyn_cast_or_null<clang::ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl());
  bool takesType = record && record->getTemplateArgs().size() > 0 &&
                   record->getTemplateArgs()[0].getKind() == clang::TemplateArgument::Type;
  return takesType && record->isInStdNamespace() ? record : nullptr;
}

} // namespace

bool isStandardComplex(clang::QualType type) {
  const auto *record = standardClassOf(type);
  return record && record->getName() == "complex" &&
         record->getTemplateArgs()[0].getAsType()->isRealFloatingType();
}

/// `object.name`, where `name` is a call that only reads what the library keeps in the object.
Expr &Lowering::accessor(const clang::Expr &source, const Expr &object, Field field,
                         clang::QualType type) {
  Field *&known = linkage.fields[object.type->identity + "::" + field.name];
  if (!known) known = &program.fields.emplace_back(std::move(field));
  Expr &member = newExpr(Kind::Member, source, {&object});
  member.field = known;
  member.type = typeOf(type);
  member.span.exact = false;
  Expr &value = newExpr(type->isArrayType() ? Kind::Decay : Kind::Load, source, {&member});
  value.type = typeOf(type->isArrayType() ? context.getArrayDecayedType(type) : type);
  return value;
}

const Expr *Lowering::lowerContainerCall(const clang::CallExpr &call,
                                         const clang::CXXMethodDecl &method) {
  auto *byName = dyn_cast<clang::CXXMemberCallExpr>(&call);
  bool isSubscript = !byName && method.getOverloadedOperator() == clang::OO_Subscript;
  const clang::Expr *object = byName        ? byName->getImplicitObjectArgument()
                              : isSubscript ? call.getArg(0)
                                            : nullptr;
  const auto *record = object && object->isLValue() ? standardClassOf(object->getType()) : nullptr;
  if (!record) return nullptr;
  llvm::StringRef container = record->getName(),
                  name = method.getIdentifier() ? method.getName() : "";
  clang::QualType element = record->getTemplateArgs()[0].getAsType();
  bool isPointer = container == "unique_ptr" && element->isIncompleteArrayType(),
       isArray = container == "array";
  // Neighbouring elements of a vector<bool> share a word.
  bool isVector = container == "vector" && !element->isBooleanType();
  if (!isVector && !isArray && !isPointer && container != "span") return nullptr;

  if (name == "size" && isArray && !object->HasSideEffects(context))
    return integer(record->getTemplateArgs()[1].getAsIntegral().getExtValue(), call.getType());
  if (name == "size")
    return &accessor(call, *lower(object), {.name = "size()", .isSealed = true}, call.getType());
  if (!isSubscript && name != (isPointer ? "get" : "data")) return nullptr;

  // An allocator or a deleter of the user's own may hand out memory that has other names.
  auto arguments = record->getTemplateArgs().asArray();
  bool owns = (isVector || isPointer) && standardClassOf(arguments.back().getAsType());
  Field field{.name = isPointer ? "get()" : "data()", .isSealed = !isArray, .ownsTarget = owns};
  clang::QualType type = isSubscript ? context.getPointerType(call.getType()) : call.getType();
  if (isArray)
    type = context.getConstantArrayType(element, record->getTemplateArgs()[1].getAsIntegral(),
                                        nullptr, clang::ArraySizeModifier::Normal, 0);
  Expr &start = accessor(isSubscript ? *object : call, *lower(object), field, type);
  return isSubscript ? &newExpr(Kind::Element, call, {&start, lower(call.getArg(1))}) : &start;
}

/// A value that is computed from the values of `operands`, and from nothing else.
const Expr *Lowering::pureCall(const clang::Expr &source, const std::string &name,
                               llvm::ArrayRef<const clang::Expr *> operands) {
  Function *&function = linkage.functions["std::complex::" + name];
  if (!function)
    function = &program.functions.emplace_back(Function{
        .name = name,
        .library = LibraryRole{.effect = LibraryRole::Effect::None, .runsOnDevices = true}});
  Expr &call = newExpr(Kind::Call, source);
  call.callee = function;
  for (const clang::Expr *operand : operands) call.operands.push_back(lowerValue(operand));
  return &call;
}

const Expr *Lowering::lowerComplexCall(const clang::CallExpr &call,
                                       const clang::FunctionDecl &callee) {
  auto *byName = dyn_cast<clang::CXXMemberCallExpr>(&call);
  std::vector<const clang::Expr *> operands(call.arg_begin(), call.arg_end());
  if (byName) operands.insert(operands.begin(), byName->getImplicitObjectArgument());
  auto isComplex = [](const clang::Expr *operand) { return isStandardComplex(operand->getType()); };
  if (!locations.isInSystemHeader(callee.getLocation()) || llvm::none_of(operands, isComplex) ||
      !llvm::all_of(operands, [&](const clang::Expr *each) {
        return isComplex(each) || each->getType()->isArithmeticType();
      }))
    return nullptr;

  auto *written = dyn_cast<clang::CXXOperatorCallExpr>(&call);
  if (!written) {
    std::string name = callee.getNameAsString();
    bool isPart =
        operands.size() == 1 && llvm::is_contained({"real", "imag", "conj", "norm"}, name);
    return isPart ? pureCall(call, name, operands) : nullptr;
  }
  if (!written->isAssignmentOp()) return pureCall(call, callee.getNameAsString(), operands);
  clang::BinaryOperatorKind opcode =
      clang::BinaryOperator::getOverloadedOpcode(written->getOperator());
  Expr &assign =
      newExpr(Kind::Assign, call, {lower(operands[0]), lowerValue(operands[1])},
              opcode == clang::BO_Assign
                  ? Operator::None
                  : operatorOf(clang::BinaryOperator::getOpForCompoundAssignment(opcode)));
  assign.computedIn = assign.type;
  return &assign;
}

} // namespace pwadvise::frontend
