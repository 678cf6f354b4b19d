#include "frontend/Contents.h"
#include "frontend/Lowering.h"

#include "clang/AST/DeclTemplate.h"

namespace pwadvise::frontend {
namespace {

using llvm::dyn_cast;
using llvm::isa;

void addNames(Scope &scope, const clang::DeclContext &context) {
  for (const clang::Decl *decl : context.decls()) {
    scope.hasOtherNames |= isa<clang::UsingDirectiveDecl>(decl);
    auto *named = dyn_cast<clang::NamedDecl>(decl);
    if (named && named->getIdentifier() && !named->isImplicit())
      (named->isCXXInstanceMember() ? scope.members : scope.names).insert(named->getNameAsString());
    if (auto *inner = dyn_cast<clang::DeclContext>(decl); inner && inner->isTransparentContext())
      addNames(scope, *inner);
  }
  if (auto *function = dyn_cast<clang::FunctionDecl>(&context);
      function && function->getPrimaryTemplate())
    for (const clang::NamedDecl *parameter :
         *function->getPrimaryTemplate()->getTemplateParameters())
      scope.names.insert(parameter->getNameAsString());
  auto *record = dyn_cast<clang::CXXRecordDecl>(&context);
  if (!record || !record->hasDefinition()) return;
  if (auto *instance = dyn_cast<clang::ClassTemplateSpecializationDecl>(record)) {
    scope.names.insert(record->getNameAsString());
    for (const clang::NamedDecl *parameter :
         *instance->getSpecializedTemplate()->getTemplateParameters())
      scope.names.insert(parameter->getNameAsString());
    scope.hasOtherNames |= isa<clang::ClassTemplatePartialSpecializationDecl *>(
        instance->getSpecializedTemplateOrPartial());
  }
  for (const clang::CXXBaseSpecifier &base : record->bases())
    if (const clang::CXXRecordDecl *inherited = base.getType()->getAsCXXRecordDecl())
      addNames(scope, *inherited);
}

void addClass(std::vector<std::string> &names, const clang::CXXRecordDecl &record) {
  if (record.getIdentifier()) names.push_back(record.getNameAsString());
  if (!record.hasDefinition()) return;
  for (const clang::CXXBaseSpecifier &base : record.bases())
    if (const clang::CXXRecordDecl *inherited = base.getType()->getAsCXXRecordDecl())
      addClass(names, *inherited);
}

} // namespace

clang::QualType plainBaseOf(clang::QualType type) {
  const clang::CXXRecordDecl *record = type->getAsCXXRecordDecl();
  if (!record || !record->hasDefinition() || record->getNumBases() != 1 ||
      record->getNumVBases() > 0)
    return {};
  const clang::CXXBaseSpecifier &base = *record->bases_begin();
  if (base.getAccessSpecifier() != clang::AS_public) return {};
  // A member of the base is spelled by its plain name, or by that of its getter.
  bool hidesNothing = record->forallBases([&](const clang::CXXRecordDecl *inherited) {
    return llvm::all_of(inherited->fields(),
                        [&](const clang::FieldDecl *field) {
                          return record->lookup(field->getDeclName()).empty();
                        }) &&
           llvm::all_of(inherited->methods(), [&](const clang::CXXMethodDecl *method) {
             return method->isVirtual() || method->isCopyAssignmentOperator() ||
                    method->isMoveAssignmentOperator() || method->getReturnType()->isVoidType() ||
                    record->lookup(method->getDeclName()).empty();
           });
  });
  return hidesNothing ? base.getType() : clang::QualType();
}

bool Lowering::isLibraryClass(clang::QualType type) const {
  const clang::RecordDecl *record = type->getAsRecordDecl();
  if (!record) return false;
  if (record->getName().starts_with("ompi_") || record->getName().starts_with("MPI_")) return true;
  if (!locations.isInSystemHeader(record->getLocation())) return false;
  auto *instance = dyn_cast<clang::ClassTemplateSpecializationDecl>(record);
  if (instance &&
      llvm::is_contained({"span", "reference_wrapper", "shared_ptr"}, record->getName()))
    return false;
  return !instance ||
         llvm::all_of(instance->getTemplateArgs().asArray(),
                      [&](const clang::TemplateArgument &argument) {
                        if (argument.getKind() != clang::TemplateArgument::Type)
                          return argument.getKind() == clang::TemplateArgument::Integral;
                        clang::QualType held = context.getBaseElementType(argument.getAsType());
                        return held->isArithmeticType() || isLibraryClass(held);
                      });
}

const Scope *Lowering::scopeOf(const clang::DeclContext &context) {
  const clang::DeclContext *own = context.getRedeclContext()->getPrimaryContext();
  if (own->isTranslationUnit()) return nullptr;
  if (const Scope *known = scopes.lookup(own)) return known;
  const Scope *outer = scopeOf(*own->getParent());
  Scope &scope = program.scopes.emplace_back(outer ? *outer : Scope());
  scope.isClass = own->isRecord();
  scope.hasOtherNames |= own->isFunctionOrMethod();
  auto *space = dyn_cast<clang::NamespaceDecl>(own);
  if (!space)
    addNames(scope, *own);
  else if (!space->isAnonymousNamespace())
    for (const clang::NamespaceDecl *part : space->redecls()) addNames(scope, *part);
  return scopes[own] = &scope;
}

Signature Lowering::signatureOf(const clang::FunctionDecl &decl) {
  const clang::FunctionDecl *pattern = decl.getTemplateInstantiationPattern();
  const clang::FunctionDecl &written = pattern ? *pattern : decl;
  // An instantiation is in its own class, wherever the template's text stands.
  const clang::DeclContext *place = written.isOutOfLine() || !decl.isCXXClassMember()
                                        ? written.getLexicalDeclContext()
                                        : decl.getDeclContext();
  Signature signature{.start = locations.spanOf(written.getInnerLocStart()),
                      .result =
                          written.getDeclaredReturnType().getAsString(context.getPrintingPolicy()),
                      .scope = scopeOf(*decl.getDeclContext()),
                      .written = scopeOf(*place),
                      .isTemplate = decl.getPrimaryTemplate() != nullptr,
                      .namespaces = namespacesAround(*decl.getDeclContext()),
                      .arguments = templateArgumentsOf(decl)};
  for (const clang::DeclContext *outer = decl.getDeclContext(); outer->isRecord();
       outer = outer->getParent())
    addClass(signature.classes, *llvm::cast<clang::CXXRecordDecl>(outer));
  for (const clang::ParmVarDecl *parameter : written.parameters())
    signature.parameters.push_back(locations.spanOf(parameter->DeclaratorDecl::getSourceRange()));
  return signature;
}

} // namespace pwadvise::frontend
