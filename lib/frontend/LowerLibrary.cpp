// The classes of the C++ library that numerical loops use, as the plain data that they stand for:
//
//   v[i]        Element(Load(Member(v, "data()")), i)      vector, span, unique_ptr<T[]>
//   a[i]        Element(Decay(Member(a, "")), i)           array
//   ++it        Assign(Add, it, 1)                         their iterators
//   z * w       Binary(Multiply, z, w)                     complex
#include "frontend/Lowering.h"

#include "clang/AST/DeclTemplate.h"

namespace pwadvise::frontend {
namespace {

/// A class takes any subscript that converts to an integer.
bool suitsPointer(const clang::Expr &subscript) {
  return subscript.IgnoreImpCasts()->getType()->isIntegralOrUnscopedEnumerationType();
}

using llvm::dyn_cast;
using Kind = Expr::Kind;

} // namespace

const clang::ClassTemplateSpecializationDecl *standardClassOf(clang::QualType type) {
  auto *record =
      llvm::dyn_cast_or_null<clang::ClassTemplateSpecializationDecl>(type->getAsCXXRecordDecl());
  bool takesType = record && record->getTemplateArgs().size() > 0 &&
                   record->getTemplateArgs()[0].getKind() == clang::TemplateArgument::Type;
  return takesType && record->isInStdNamespace() ? record : nullptr;
}

bool isStandardComplex(clang::QualType type) {
  const auto *record = standardClassOf(type);
  return record && record->getName() == "complex" &&
         record->getTemplateArgs()[0].getAsType()->isRealFloatingType();
}

clang::QualType pointerIn(clang::QualType iterator) {
  auto *record = llvm::dyn_cast_or_null<clang::ClassTemplateSpecializationDecl>(
      iterator.isNull() ? nullptr : iterator->getAsCXXRecordDecl());
  if (!record || !llvm::is_contained({"__normal_iterator", "__wrap_iter"}, record->getName()))
    return {};
  clang::QualType pointer = record->getTemplateArgs()[0].getAsType();
  return pointer->isPointerType() ? pointer : clang::QualType();
}

/// `container.name`, where `name` is a call that only reads what the library keeps in the object.
Expr &Lowering::partOf(const clang::Expr &container, Field field, clang::QualType type) {
  const Expr &object = *lowerObject(container);
  auto [known, isNew] = linkage.field(object.type->identity + "::" + field.name);
  if (isNew) *known = std::move(field);
  known->container = object.type->identity;
  if (!known->type) known->type = typeOf(type);
  if (Field *data = linkage.knownField(known->container + "::data()");
      data && known->name == "size()")
    data->count = known;
  Expr &member = unwritten(Kind::Member, typeOf(type), object.span, {&object});
  member.field = known;
  bool isArray = type->isArrayType();
  return unwritten(isArray ? Kind::Decay : Kind::Load,
                   typeOf(isArray ? context.getArrayDecayedType(type) : type), object.span,
                   {&member});
}

std::optional<Elements> Lowering::elementsOf(const clang::Expr &container) {
  clang::QualType type = container.getType();
  if (type->isPointerType())
    type = type->getPointeeType();
  else if (!container.isLValue())
    return std::nullopt;
  auto number = [&](const llvm::APInt &count) {
    return &program.expressions.emplace_back(*integer(count.getSExtValue(), context.getSizeType()));
  };
  if (const clang::ConstantArrayType *array = context.getAsConstantArrayType(type)) {
    const Expr *whole = lowerObject(container);
    const Type *pointer = typeOf(context.getArrayDecayedType(type));
    // The extent keeps its name, so that the loop still follows a macro.
    const Expr *extent = whole->type->extent;
    return Elements{&unwritten(Kind::Decay, pointer, whole->span, {whole}),
                    extent && extent->value ? &program.expressions.emplace_back(*extent)
                                            : number(array->getSize())};
  }

  const auto *record = standardClassOf(type);
  if (!record) return std::nullopt;
  llvm::StringRef name = record->getName();
  auto arguments = record->getTemplateArgs().asArray();
  clang::QualType element = arguments[0].getAsType();
  if (name == "array") {
    clang::QualType whole = context.getConstantArrayType(
        element.withCVRQualifiers(type.getCVRQualifiers()), arguments[1].getAsIntegral(), nullptr,
        clang::ArraySizeModifier::Normal, 0);
    return Elements{&partOf(container, {.name = "data()"}, whole),
                    number(arguments[1].getAsIntegral())};
  }
  // Neighbouring elements of a vector<bool> share a word.
  bool isVector = name == "vector" && !element->isBooleanType(),
       isPointer = name == "unique_ptr" && element->isIncompleteArrayType();
  if (!isVector && !isPointer && name != "span") return std::nullopt;
  if (isPointer) element = context.getAsArrayType(element)->getElementType();
  if (isVector && type.isConstQualified()) element.addConst();
  // An allocator or a deleter of the user's own may hand out memory that has other names.
  bool owns = (isVector || isPointer) && standardClassOf(arguments.back().getAsType());
  return Elements{
      &partOf(container,
              {.name = isPointer ? "get()" : "data()", .isSealed = true, .ownsTarget = owns},
              context.getPointerType(element)),
      isPointer ? nullptr
                : &partOf(container, {.name = "size()", .isSealed = true}, context.getSizeType())};
}

const Expr *Lowering::lowerContainerCall(const clang::CallExpr &call,
                                         const clang::CXXMethodDecl &method) {
  auto *byName = dyn_cast<clang::CXXMemberCallExpr>(&call);
  bool isSubscript = !byName && method.getOverloadedOperator() == clang::OO_Subscript;
  const clang::Expr *object = byName        ? byName->getImplicitObjectArgument()
                              : isSubscript ? call.getArg(0)
                                            : nullptr;
  llvm::StringRef name = method.getIdentifier() ? method.getName() : "";
  bool isStart = llvm::is_contained({"data", "get", "begin", "cbegin"}, name),
       needsCount = llvm::is_contained({"size", "empty", "end", "cend", "back"}, name);
  if (!object || !method.getParent()->isInStdNamespace() ||
      !(isSubscript || isStart || needsCount || name == "front"))
    return nullptr;
  if (isSubscript && !suitsPointer(*call.getArg(1))) return nullptr;
  std::optional<Elements> elements = elementsOf(*object);
  if (!elements || (needsCount && !(elements->count && isPure(*elements->start)))) return nullptr;
  auto [start, count] = *elements;

  Span whole = newExpr(Kind::Opaque, call).span;
  auto asWhole = [&](Expr *part) { return part->span = whole, part; };
  // An iterator has no text that a pointer could replace.
  if (isStart) return name.ends_with("begin") ? start : asWhole(start);
  if (name == "size") return asWhole(count);
  if (name.ends_with("end"))
    return &unwritten(Kind::Binary, start->type, whole, {start, count}, Operator::Add);
  if (name == "empty")
    return &newExpr(Kind::Binary, call, {count, integer(0, context.getSizeType())},
                    Operator::Equal);
  if (name == "front") return &newExpr(Kind::Element, call, {start});
  if (name == "back")
    return &newExpr(
        Kind::Element, call,
        {start, &unwritten(Kind::Binary, count->type, whole,
                           {count, integer(1, context.getSizeType())}, Operator::Subtract)});
  start->span = newExpr(Kind::Opaque, *object).span;
  return &newExpr(Kind::Element, call, {start, lower(call.getArg(1))});
}

const Expr *Lowering::lowerIteratorCall(const clang::CXXOperatorCallExpr &call) {
  auto isIterator = [](const clang::Expr *operand) {
    return !pointerIn(operand->getType()).isNull();
  };
  if (llvm::none_of(call.arguments(), isIterator) ||
      !locations.isInSystemHeader(call.getDirectCallee()->getLocation()))
    return nullptr;
  const clang::Expr *first = call.getArg(0);
  auto step = [&](Operator op, const Expr *amount) {
    Expr &assign = newExpr(Kind::Assign, call, {lower(first), amount}, op);
    assign.computedIn = assign.type;
    return &assign;
  };
  switch (call.getOperator()) {
  case clang::OO_Arrow: return lowerValue(first);
  case clang::OO_Star: return &newExpr(Kind::Element, call, {lowerValue(first)});
  case clang::OO_Subscript:
    if (!suitsPointer(*call.getArg(1))) return nullptr;
    return &newExpr(Kind::Element, call, {lowerValue(first), lowerValue(call.getArg(1))});
  case clang::OO_PlusEqual: return step(Operator::Add, lowerValue(call.getArg(1)));
  case clang::OO_MinusEqual: return step(Operator::Subtract, lowerValue(call.getArg(1)));
  case clang::OO_PlusPlus:
  case clang::OO_MinusMinus: {
    Expr *assign =
        step(call.getOperator() == clang::OO_PlusPlus ? Operator::Add : Operator::Subtract,
             integer(1, context.IntTy));
    assign->yieldsOldValue = call.getNumArgs() == 2;
    return assign;
  }
  default: break;
  }
  if (!call.isInfixBinaryOp()) return nullptr;
  Operator op = operatorOf(clang::BinaryOperator::getOverloadedOpcode(call.getOperator()));
  if (op != Operator::Add && op != Operator::Subtract && !isComparison(op)) return nullptr;
  return &newExpr(Kind::Binary, call, {lowerValue(first), lowerValue(call.getArg(1))}, op);
}

/// A value that is computed from the values of `operands`, and from nothing else.
const Expr *Lowering::pureCall(const clang::Expr &source, const std::string &name,
                               llvm::ArrayRef<const clang::Expr *> operands) {
  auto [function, isNew] = linkage.function("std::complex::" + name, std::nullopt);
  if (isNew)
    *function = {.name = name,
                 .library =
                     LibraryRole{.effect = LibraryRole::Effect::None, .runsOnDevices = true}};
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
