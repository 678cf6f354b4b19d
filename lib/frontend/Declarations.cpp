#include "frontend/Contents.h"
#include "frontend/Library.h"
#include "frontend/Lowering.h"

#include "clang/AST/ASTLambda.h"
#include "clang/AST/Attr.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/RecordLayout.h"
#include "clang/AST/TypeLoc.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Basic/Version.h"
#include "clang/Index/USRGeneration.h"
#include "llvm/Support/SaveAndRestore.h"

namespace pwadvise::frontend {
namespace {

using llvm::dyn_cast;

/// The one entity that `decl` denotes in the whole program, and whether it is new. `link` finds it
/// by its USR, if it is shared.
template <class Entity, class Link>
std::pair<Entity *, bool> entityOf(const clang::NamedDecl &decl, bool isShared,
                                   llvm::DenseMap<const clang::Decl *, Entity *> &inUnit,
                                   std::deque<Entity> &storage, Link link) {
  if (Entity *known = inUnit.lookup(decl.getCanonicalDecl())) return {known, false};
  llvm::SmallString<64> usr;
  isShared = isShared && !clang::index::generateUSRForDecl(&decl, usr);
  auto found = isShared ? link(usr.str().str()) : std::pair(&storage.emplace_back(), true);
  inUnit.try_emplace(decl.getCanonicalDecl(), found.first);
  return found;
}

Type::Kind kindOf(clang::QualType type) {
  if (type->isDependentType() || type->isBitIntType()) return Type::Kind::Other;
  if (type->isBooleanType()) return Type::Kind::Bool;
  if (type->isIntegralOrEnumerationType()) return Type::Kind::Integer;
  if (type->isRealFloatingType()) return Type::Kind::Floating;
  if (type->isAnyComplexType() || isStandardComplex(type)) return Type::Kind::Complex;
  if (type->isPointerType() || type->isReferenceType() || !pointerIn(type).isNull())
    return Type::Kind::Pointer;
  if (type->isArrayType()) return Type::Kind::Array;
  return type->isRecordType() ? Type::Kind::Record : Type::Kind::Other;
}

std::string nameOf(const clang::VarDecl &decl) {
  if (decl.isLocalVarDeclOrParm()) return decl.getNameAsString();
  clang::PrintingPolicy policy = decl.getASTContext().getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  std::string name;
  llvm::raw_string_ostream stream(name);
  decl.printQualifiedName(stream, policy);
  return name;
}

bool holdsPointers(const clang::RecordDecl &record) {
  auto *derived = dyn_cast<clang::CXXRecordDecl>(&record);
  return (derived && derived->getNumBases() > 0) ||
         llvm::any_of(record.fields(), [](const clang::FieldDecl *field) {
           const clang::Type &type = *field->getType()->getBaseElementTypeUnsafe();
           return type.isRecordType() ? holdsPointers(*type.getAsRecordDecl())
                                      : !type.isArithmeticType();
         });
}

/// Whether an object can be made from nothing, by code that does no more than set its members.
bool isMadeQuietly(const clang::CXXRecordDecl &record) {
  return record.hasTrivialDefaultConstructor() ||
         llvm::any_of(record.ctors(), [](const clang::CXXConstructorDecl *each) {
           return each->isDefaultConstructor() && !each->isDeleted() &&
                  each->getAccess() == clang::AS_public &&
                  (each->isDefaulted() || each->hasTrivialBody()) &&
                  llvm::none_of(each->inits(), [&](const clang::CXXCtorInitializer *member) {
                    return member->getInit()->HasSideEffects(each->getASTContext());
                  });
         });
}

clang::QualType classOf(const clang::Decl &member) {
  return member.getASTContext().getTypeDeclType(
      llvm::cast<clang::TypeDecl>(member.getDeclContext()));
}

bool isArithmetic(clang::QualType type) { return type.getNonReferenceType()->isArithmeticType(); }

void lowerDeclarations(const clang::Decl &decl, Lowering &lowering, const Locations &locations) {
  if (decl.getLocation().isValid() && locations.isInSystemHeader(decl.getLocation())) return;
  auto recurse = [&](const clang::Decl *inner) {
    if (inner) lowerDeclarations(*inner, lowering, locations);
  };
  if (auto *function = dyn_cast<clang::FunctionTemplateDecl>(&decl)) {
    llvm::for_each(function->specializations(), recurse);
    recurse(function->getTemplatedDecl());
  } else if (auto *record = dyn_cast<clang::ClassTemplateDecl>(&decl)) {
    llvm::for_each(record->specializations(), recurse);
    recurse(record->getTemplatedDecl());
  } else if (auto *befriended = dyn_cast<clang::FriendDecl>(&decl)) {
    if (llvm::isa_and_nonnull<clang::FunctionDecl, clang::FunctionTemplateDecl>(
            befriended->getFriendDecl()))
      recurse(befriended->getFriendDecl());
  } else if (auto *field = dyn_cast<clang::FieldDecl>(&decl)) {
    lowering.defineMember(*field);
  } else if (auto *variable = dyn_cast<clang::VarDecl>(&decl)) {
    if (variable->isFileVarDecl()) lowering.defineGlobal(*variable);
  } else if (auto *function = dyn_cast<clang::FunctionDecl>(&decl)) {
    if (!function->doesThisDeclarationHaveABody()) return lowering.declare(*function);
    if (lowering.define(*function)) llvm::for_each(function->decls(), recurse);
  } else if (auto *scope = dyn_cast<clang::DeclContext>(&decl)) {
    llvm::for_each(scope->decls(), recurse);
  }
}

} // namespace

void Lowering::lowerTranslationUnit() {
  lowerDeclarations(*context.getTranslationUnitDecl(), *this, locations);
}

const Type *Lowering::typeOf(clang::QualType type) {
  if (type.isNull()) type = context.VoidTy;
  if (const Type *known = types.lookup(type)) return known;

  Type &out = program.types.emplace_back();
  types[type] = &out;
  out.kind = kindOf(type);
  out.spelling = type.getUnqualifiedType().getAsString(context.getPrintingPolicy());
  clang::Qualifiers dropped;
  out.identity = context.getUnqualifiedArrayType(type.getCanonicalType(), dropped).getAsString();
  out.isConst = context.getBaseElementType(type).isConstQualified();
  out.isVolatile = type.isVolatileQualified() || type->isAtomicType();
  out.isRestrict = type.isRestrictQualified();
  out.isReference = type->isReferenceType();
  if (out.is(Type::Kind::Other)) return &out;

  out.isClass = isStandardComplex(type);
  if (const clang::RecordDecl *record = type->getAsRecordDecl(); record && record->getDefinition())
    out.holdsPointers = holdsPointers(*record->getDefinition());
  const clang::CXXRecordDecl *made = context.getBaseElementType(type)->getAsCXXRecordDecl();
  out.needsConstructor = made && made->hasDefinition() &&
                         !isStandardComplex(context.getBaseElementType(type)) &&
                         !isMadeQuietly(*made);
  out.startsWithValue = made && made->hasDefinition() && !made->hasTrivialDefaultConstructor();
  out.isLibrary = isLibraryClass(type);
  out.isEnum = type->isEnumeralType();
  out.isScopedEnum = type->isScopedEnumeralType();
  out.isSigned = type->isSignedIntegerOrEnumerationType();
  if (!type->isIncompleteType() && type->isConstantSizeType()) {
    out.bytes = context.getTypeSizeInChars(type).getQuantity();
    out.alignment = context.getTypeAlignInChars(type).getQuantity();
    out.isPlainData = out.isReference || type.isTriviallyCopyableType(context);
  }
  out.needsLongDouble =
      out.isScalar() && !out.isPointer() && out.bytes > (out.is(Type::Kind::Complex) ? 16 : 8);
  if (clang::QualType base = plainBaseOf(type); !base.isNull()) out.base = typeOf(base);
  if (out.is(Type::Kind::Record) && out.bytes > 0 && (out.isPlainData || !out.isLibrary))
    out.members = membersOf(*type->getAsRecordDecl()->getDefinition());
  out.isIterator = out.isPointer() && type->isRecordType();
  if (out.isPointer())
    out.element = typeOf((out.isIterator ? pointerIn(type) : type)->getPointeeType());
  if (const clang::ArrayType *array = context.getAsArrayType(type)) {
    out.element = typeOf(array->getElementType());
    if (auto *fixed = dyn_cast<clang::ConstantArrayType>(array)) {
      // With no name for the extent, all that is known is today's value.
      Expr &extent = program.expressions.emplace_back(
          *integer(fixed->getSize().getSExtValue(), context.LongTy));
      extent.kind = Expr::Kind::Constant;
      extent.text.clear();
      out.extent = &extent;
    }
  }
  return &out;
}

std::vector<Member> Lowering::membersOf(const clang::RecordDecl &record) {
  std::vector<Member> members;
  if (record.isUnion() || record.isInvalidDecl()) return members;
  const clang::ASTRecordLayout &layout = context.getASTRecordLayout(&record);
  if (auto *derived = dyn_cast<clang::CXXRecordDecl>(&record))
    for (const clang::CXXBaseSpecifier &base : derived->bases())
      if (!base.isVirtual())
        members.push_back(
            {"",
             uint64_t(
                 layout.getBaseClassOffset(base.getType()->getAsCXXRecordDecl()).getQuantity()),
             typeOf(base.getType())});
  for (const clang::FieldDecl *field : record.fields())
    if (!field->isBitField() &&
        kindOf(context.getBaseElementType(field->getType())) != Type::Kind::Pointer)
      members.push_back({field->getNameAsString(),
                         layout.getFieldOffset(field->getFieldIndex()) / context.getCharWidth(),
                         typeOf(field->getType())});
  return members;
}

/// `type`, with its innermost part and the extents of its arrays as the declaration spells them.
const Type *Lowering::withExtents(const Type *type, clang::TypeLoc written) {
  if (!written) return type;
  written = written.getUnqualifiedLoc().IgnoreParens();
  if (!type->element) {
    std::string macro = locations.macroThatIs(written.getSourceRange());
    if (macro.empty() || macro == "bool") return type;
    Type &out = program.types.emplace_back(*type);
    out.macro = std::move(macro);
    return &out;
  }
#if CLANG_VERSION_MAJOR < 22
  if (auto elaborated = written.getAs<clang::ElaboratedTypeLoc>())
    return withExtents(type, elaborated.getNamedTypeLoc());
#endif
  if (auto alias = written.getAs<clang::TypedefTypeLoc>()) {
    const clang::TypeSourceInfo *aliased = alias.getTypePtr()->getDecl()->getTypeSourceInfo();
    return aliased ? withExtents(type, aliased->getTypeLoc()) : type;
  }
  auto array = written.getAs<clang::ArrayTypeLoc>();
  if (!array && !written.getAs<clang::PointerTypeLoc>()) return type;

  Type &out = program.types.emplace_back(*type);
  out.element = withExtents(type->element, written.getNextTypeLoc());
  if (array && out.isArray() && array.getSizeExpr()) out.extent = lowerValue(array.getSizeExpr());
  return &out;
}

/// The sizes that are evaluated where `type` is written. Those of a typedef in it already were.
std::vector<const Expr *> Lowering::variableSizesIn(clang::QualType type) {
  std::vector<const Expr *> sizes;
  while (!type.isNull() && type->isVariablyModifiedType() && !type->getAs<clang::TypedefType>()) {
    if (auto *varying = context.getAsVariableArrayType(type); varying && varying->getSizeExpr())
      sizes.push_back(lowerValue(varying->getSizeExpr()));
    const clang::ArrayType *array = context.getAsArrayType(type);
    type = array ? array->getElementType() : type->getPointeeType();
  }
  return sizes;
}

const Type *Lowering::declaredTypeOf(const clang::VarDecl &decl) {
  const clang::TypeSourceInfo *written = decl.getTypeSourceInfo();
  return withExtents(typeOf(decl.getType()), written ? written->getTypeLoc() : clang::TypeLoc());
}

void Lowering::noteVisible(Visibility &visibility, const clang::Decl &decl) {
  const clang::SourceManager &sources = context.getSourceManager();
  clang::SourceLocation at = sources.getExpansionLoc(decl.getLocation());
  while (at.isValid() && !sources.isWrittenInMainFile(at))
    at = sources.getIncludeLoc(sources.getFileID(at));
  visibility.try_emplace(locations.fileOf(sources.getMainFileID()),
                         at.isValid() ? sources.getFileOffset(at) : 0);
}

Variable *Lowering::variableOf(const clang::VarDecl &decl) {
  bool isShared = decl.isExternallyVisible() && !decl.hasLocalStorage() && !decl.isStaticLocal();
  auto [variable, isNew] =
      entityOf(decl, isShared, variables, program.variables,
               [&](const std::string &usr) { return linkage.variable(usr, definitionOf(decl)); });
  if (!decl.hasLocalStorage() && !decl.isCXXClassMember())
    noteVisible(variable->visibility, *decl.getFirstDecl());
  if (!isNew) return variable;

  using enum Variable::Storage;
  variable->name = nameOf(decl);
  variable->span = locations.spanOf(decl.getLocation());
  variable->storage = llvm::isa<clang::ParmVarDecl>(decl) ? Parameter
                      : decl.hasLocalStorage()            ? Automatic
                      : decl.getTLSKind()                 ? ThreadLocal
                                                          : Static;
  variable->isExternal = isShared;
  variable->isDefined = decl.hasLocalStorage() || decl.isStaticLocal();
  variable->isFolded = context.getLangOpts().CPlusPlus && decl.getType()->isArithmeticType() &&
                       decl.isUsableInConstantExpressions(context);
  variable->isPlainConstant = isPlainConstant(decl);
  variable->isRegister = decl.getStorageClass() == clang::SC_Register;
  variable->isExposed = decl.hasAttr<clang::AliasAttr>() || decl.hasAttr<clang::AsmLabelAttr>() ||
                        decl.hasAttr<clang::CleanupAttr>() || decl.hasAttr<clang::BlocksAttr>();
  if (decl.isLocalVarDeclOrParm() && !decl.hasExternalStorage())
    variable->function = cursor.function;
  variable->type = declaredTypeOf(decl);
  return variable;
}

Variable *Lowering::errnoVariable() {
  auto [variable, isNew] = linkage.variable("errno", std::nullopt);
  if (isNew)
    *variable = {
        .name = "errno", .type = typeOf(context.IntTy), .storage = Variable::Storage::ThreadLocal};
  program.errnoVariable = variable;
  return variable;
}

void Lowering::defineGlobal(const clang::VarDecl &decl) {
  if (decl.isTemplated()) return;
  Variable *variable = variableOf(decl);
  if (decl.isThisDeclarationADefinition() || decl.hasInit()) {
    variable->isDefined = true;
    variable->type = declaredTypeOf(decl);
  }
  if (decl.hasInit()) variable->initialiser = lowerInitialiser(decl);
  // Two names for one object: neither can be told apart from anything else.
  if (auto *alias = decl.getAttr<clang::AliasAttr>())
    for (Variable &other : program.variables)
      if (other.name == alias->getAliasee()) other.isExposed = true;
}

/// A default initialiser runs in constructors that the model omits, so it is kept as a global's.
void Lowering::defineMember(const clang::FieldDecl &decl) {
  if (!decl.isTemplated()) fieldOf(decl);
  if (!decl.getInClassInitializer() || decl.isTemplated()) return;
  const Expr *initialiser = lower(decl.getInClassInitializer());
  program.variables.push_back({.type = typeOf(decl.getType()),
                               .storage = Variable::Storage::Static,
                               .initialiser = initialiser});
}

const Field *Lowering::fieldOf(const clang::FieldDecl &decl) {
  auto [field, isNew] = entityOf(decl, true, fields, program.fields,
                                 [&](const std::string &usr) { return linkage.field(usr); });
  noteVisible(field->visibility, *decl.getParent());
  // Two programs may each have their own class of one name.
  field->sharesStorage |= decl.isBitField() || decl.getParent()->isUnion();
  if (!isNew) return field;
  field->name = decl.getNameAsString();
  if (decl.getAccess() == clang::AS_private || decl.getAccess() == clang::AS_protected) {
    field->privateTo = typeOf(classOf(decl))->identity;
    field->isProtected = decl.getAccess() == clang::AS_protected;
    field->getters = gettersOf(decl);
  }
  return field;
}

const Expr *Lowering::lowerInitialiser(const clang::CXXCtorInitializer &member) {
  const clang::Expr &value = *member.getInit();
  const clang::FieldDecl *field = member.getMember();
  if (!field || field->getType()->isReferenceType() || field->isTemplated())
    return &newExpr(Expr::Kind::Opaque, value, {lower(&value)});
  const Type *type = typeOf(field->getType());
  Span near = locations.spanOf(value.getSourceRange());
  Expr &object =
      unwritten(Expr::Kind::Element, cursor.self->type->element, near, {lowerThis(value)});
  Expr &place = unwritten(Expr::Kind::Member, type, near, {&object});
  place.field = fieldOf(*field);
  return &unwritten(Expr::Kind::Assign, type, near, {&place, lower(&value)});
}

std::optional<LibraryRole> Lowering::libraryRoleOf(const clang::FunctionDecl &decl) const {
  const clang::FunctionDecl *definition = decl.getDefinition();
  if (definition && !definition->isImplicit() &&
      !locations.isInSystemHeader(definition->getLocation()))
    return std::nullopt;
  // MPI's header is usually found through -I, and OpenMP's is often not included.
  bool isKnown = decl.getIdentifier() && (decl.getName().starts_with("MPI_") ||
                                          (markers && decl.getName().starts_with("omp_")));
  if (!decl.getBuiltinID() && !isKnown &&
      !locations.isInSystemHeader(decl.getFirstDecl()->getLocation()))
    return std::nullopt;
  if (auto *constructor = dyn_cast<clang::CXXConstructorDecl>(&decl))
    if (LibraryRole role = roleOfLibraryFunction(constructor->getParent()->getName());
        role.effect == LibraryRole::Effect::StartsThread)
      return role;
  if (!decl.getIdentifier() || decl.isCXXClassMember()) return LibraryRole();

  LibraryRole role = roleOfLibraryFunction(decl.getName());
  bool takesNumbers = llvm::all_of(decl.parameters(), [](const clang::ParmVarDecl *parameter) {
    const auto *list = standardClassOf(parameter->getType());
    return isArithmetic(list && list->getName() == "initializer_list"
                            ? list->getTemplateArgs()[0].getAsType()
                            : parameter->getType());
  });
  // C++ overloads these names for valarray, complex and more.
  if (role.effect == LibraryRole::Effect::None && !takesNumbers) return LibraryRole();
  return role;
}

void Lowering::noteDeclaration(Function &function, const clang::FunctionDecl &decl) {
  const clang::FunctionDecl *pattern = decl.getTemplateInstantiationPattern();
  const clang::Decl *written = (pattern ? pattern : &decl)->getDescribedFunctionTemplate();
  Span span = locations.spanOf((written ? written : &decl)->getSourceRange());
  if (span.file &&
      llvm::none_of(function.declarations, [&](Span known) { return known.contains(span); }))
    function.declarations.push_back(span);
}

Function *Lowering::functionOf(const clang::FunctionDecl &decl) {
  bool isShared = decl.isExternallyVisible() && !decl.getParentFunctionOrMethod();
  auto [function, isNew] =
      entityOf(decl, isShared, functions, program.functions,
               [&](const std::string &usr) { return linkage.function(usr, definitionOf(decl)); });
  if (isNew || !decl.isCXXClassMember())
    for (const clang::FunctionDecl *each : decl.redecls())
      if (!locations.isInSystemHeader(each->getLocation())) noteDeclaration(*function, *each);
  if (!isNew) return function;

  function->name = decl.getNameAsString();
  function->library = libraryRoleOf(decl);
  function->isMain = decl.isMain();
  function->runsAtExit = decl.hasAttr<clang::DestructorAttr>();
  function->isC = decl.isExternC();
  function->isLambda = clang::isLambdaCallOperator(&decl);
  if (auto *method = dyn_cast<clang::CXXMethodDecl>(&decl))
    function->memberOf = function->isLambda ? (cursor.function ? cursor.function->memberOf : "")
                                            : typeOf(classOf(*method))->identity;
  function->isExternal = decl.isExternallyVisible();
  function->isConstexpr = decl.isConstexpr() && !function->isLambda;
  function->neverReturns = decl.isNoReturn();
  function->isInstantiation = decl.isTemplateInstantiation();
  // Members are called by code that the model omits: constructors, virtual calls, the library.
  function->hasIndirectCallers = decl.isCXXClassMember() || decl.isOverloadedOperator() ||
                                 decl.isMain() || decl.hasAttr<clang::ConstructorAttr>() ||
                                 decl.hasAttr<clang::DestructorAttr>();
  if (function->library && (function->library->maySetErrno || function->library->readsErrno))
    errnoVariable();
  return function;
}

/// A member that is declared and never defined would look like code that is out of sight.
void Lowering::declare(const clang::FunctionDecl &decl) {
  if (!decl.isCXXClassMember() && !decl.isOverloadedOperator()) functionOf(decl);
}

bool Lowering::define(const clang::FunctionDecl &decl) {
  Function *function = functionOf(decl);
  if (function->body) return defined.contains(function);
  if (!decl.getBody() || decl.isImplicit()) return true;
  defined.insert(function);
  // In a lambda, `this` is that of the function around it.
  llvm::SaveAndRestore inFunction(
      cursor, Cursor{function, &decl, function->isLambda ? cursor.self : nullptr});
  function->library.reset();
  function->isUnusedTemplate = decl.isTemplated();
  function->span = locations.spanOf(decl.getSourceRange());
  function->signature = signatureOf(decl);
  function->unit = locations.fileOf(locations.sources.getMainFileID());
  auto *method = dyn_cast<clang::CXXMethodDecl>(&decl);
  if (method && method->isImplicitObjectMemberFunction() && !function->isLambda) {
    cursor.self = &program.variables.emplace_back(Variable{.name = "this",
                                                           .type = typeOf(method->getThisType()),
                                                           .storage = Variable::Storage::Parameter,
                                                           .function = function});
    function->parameters.push_back(cursor.self);
  }
  for (const clang::ParmVarDecl *parameter : decl.parameters())
    function->parameters.push_back(variableOf(*parameter));

  Stmt &body = newStmt(Stmt::Kind::Block);
  function->body = cursor.statement = &body;
  if (auto *constructor = dyn_cast<clang::CXXConstructorDecl>(&decl))
    for (const clang::CXXCtorInitializer *member : constructor->inits()) {
      Stmt &initialise = newStmt(Stmt::Kind::Expression);
      llvm::SaveAndRestore inStatement(cursor.statement, static_cast<const Stmt *>(&initialise));
      initialise.expr = lowerInitialiser(*member);
      body.children.push_back(&initialise);
    }
  body.children.push_back(lower(decl.getBody()));
  noteSymbol(*function, decl);
  return true;
}

} // namespace pwadvise::frontend
