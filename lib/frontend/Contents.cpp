#include "frontend/Contents.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/DeclFriend.h"
#include "clang/AST/DeclTemplate.h"
#include "clang/AST/ExprCXX.h"
#include "llvm/ADT/StringExtras.h"

namespace pwadvise::frontend {
namespace {

using llvm::dyn_cast;
using llvm::isa;
using Kind = Declaration::Kind;

bool namesOnlyConstants(const clang::Stmt &stmt, const clang::VarDecl &owner) {
  if (auto *name = dyn_cast<clang::DeclRefExpr>(&stmt))
    if (auto *variable = dyn_cast<clang::VarDecl>(name->getDecl()))
      return variable->getCanonicalDecl() != owner.getCanonicalDecl() && isPlainConstant(*variable);
  if (auto *call = dyn_cast<clang::CallExpr>(&stmt))
    if (!call->getDirectCallee() || !call->getDirectCallee()->isConstexpr()) return false;
  return !isa<clang::MemberExpr, clang::CXXThisExpr>(stmt) &&
         llvm::all_of(stmt.children(), [&](const clang::Stmt *child) {
           return !child || namesOnlyConstants(*child, owner);
         });
}

/// What a template is a template of, or a friend declaration a declaration of.
const clang::Decl &subjectOf(const clang::Decl &decl) {
  const clang::Decl *inner = nullptr;
  if (auto *befriended = dyn_cast<clang::FriendDecl>(&decl)) inner = befriended->getFriendDecl();
  if (auto *pattern = dyn_cast<clang::TemplateDecl>(&decl)) inner = pattern->getTemplatedDecl();
  return inner ? subjectOf(*inner) : decl;
}

std::optional<Kind> kindOf(const clang::Decl &decl) {
  if (isa<clang::TagDecl, clang::TypedefNameDecl, clang::NamespaceAliasDecl, clang::ConceptDecl>(
          decl))
    return Kind::Type;
  if (isa<clang::FunctionDecl>(decl)) return Kind::Function;
  if (isa<clang::UsingDecl, clang::UsingDirectiveDecl>(decl)) return Kind::Using;
  auto *variable = dyn_cast<clang::VarDecl>(&decl);
  if (variable &&
      (isPlainConstant(*variable) || (variable->isConstexpr() && variable->isTemplated())))
    return Kind::Constant;
  return std::nullopt;
}

class Lister {
public:
  Lister(Contents &contents, Locations &locations) : contents(contents), locations(locations) {}

  void addAll(const clang::DeclContext &context, const Declaration &around) {
    for (const clang::Decl *decl : context.decls()) add(*decl, around);
  }

private:
  /// `around` has the scope.
  void add(const clang::Decl &written, const Declaration &around) {
    if (written.isImplicit() || written.getLocation().isInvalid() ||
        locations.isInSystemHeader(written.getLocation()))
      return;
    if (isa<clang::NamespaceDecl, clang::LinkageSpecDecl>(written))
      return addAll(*llvm::cast<clang::DeclContext>(&written), around);
    const clang::Decl &decl = subjectOf(written);
    auto *instance = dyn_cast<clang::ClassTemplateSpecializationDecl>(&decl);
    const std::optional<Kind> kind = kindOf(decl);
    if (!kind || (instance && !instance->isExplicitSpecialization())) return;

    Declaration made = around;
    made.kind = *kind;
    made.span = locations.spanOf(written.getSourceRange());
    made.namespaces = namespacesAround(*written.getLexicalDeclContext());
    if (auto *named = dyn_cast<clang::NamedDecl>(&decl); named && named->getIdentifier())
      made.names.push_back(named->getNameAsString());
    if (auto *enumeration = dyn_cast<clang::EnumDecl>(&decl))
      for (const clang::EnumConstantDecl *each : enumeration->enumerators())
        made.names.push_back(each->getNameAsString());
    auto *function = dyn_cast<clang::FunctionDecl>(&decl);
    if (function) describe(made, *function);
    if (!made.span.file) return;
    keep(made);

    if (function && function->doesThisDeclarationHaveABody() && function->getBody())
      addLocals(*function->getBody(), made.span);
    if (auto *record = dyn_cast<clang::CXXRecordDecl>(&decl);
        record && record->isThisDeclarationADefinition() && !record->isLambda())
      addAll(*record, {.scope = made.span, .memberOf = record->getNameAsString()});
  }

  void describe(Declaration &made, const clang::FunctionDecl &function) {
    auto *method = dyn_cast<clang::CXXMethodDecl>(&function);
    made.start = locations.spanOf(function.getInnerLocStart()).begin;
    made.hasBody = function.doesThisDeclarationHaveABody() && !function.isDefaulted();
    made.isConstexpr = function.isConstexpr();
    made.isStatic = method && method->isStatic();
    made.isEssential =
        method && (method->isVirtual() || method->isDefaulted() || method->isDeleted() ||
                   isa<clang::CXXConstructorDecl, clang::CXXDestructorDecl>(method));
  }

  /// `typedef struct { ... } a, b` is one text for three declarations.
  void keep(Declaration made) {
    std::vector<Declaration> &all = contents.declarations;
    for (size_t at = all.size(); at-- > 0;) {
      const Declaration &other = all[at];
      if (!other.span.overlaps(made.span)) break;
      if (other.scope.has_value() != made.scope.has_value() || other.kind == Kind::Function ||
          made.kind == Kind::Function || (made.scope && made.scope->begin != other.scope->begin))
        continue;
      made.span.begin = std::min(made.span.begin, other.span.begin);
      made.span.end = std::max(made.span.end, other.span.end);
      llvm::append_range(made.names, other.names);
      all.erase(all.begin() + static_cast<ptrdiff_t>(at));
    }
    all.push_back(std::move(made));
  }

  void addLocals(const clang::Stmt &stmt, Span block) {
    if (isa<clang::CompoundStmt, clang::ForStmt, clang::CXXForRangeStmt, clang::IfStmt,
            clang::SwitchStmt, clang::WhileStmt>(stmt))
      block = locations.spanOf(stmt.getSourceRange());
    if (auto *group = dyn_cast<clang::DeclStmt>(&stmt))
      for (const clang::Decl *decl : group->decls()) add(*decl, {.scope = block});
    for (const clang::Stmt *child : stmt.children())
      if (child && !isa<clang::Expr>(child)) addLocals(*child, block);
  }

  Contents &contents;
  Locations &locations;
};

void addInclusions(Contents &contents, Locations &locations) {
  const clang::SourceManager &sources = locations.sources;
  for (unsigned at = 1; at < sources.local_sloc_entry_size(); ++at) {
    const clang::SrcMgr::SLocEntry &entry = sources.getLocalSLocEntry(at);
    if (!entry.isFile() || entry.getFile().getIncludeLoc().isInvalid() ||
        clang::SrcMgr::isSystem(entry.getFile().getFileCharacteristic()))
      continue;
    const SourceFile *file = locations.fileOf(
        sources.getFileID(clang::SourceLocation::getFromRawEncoding(entry.getOffset())));
    const Span line = locations.spanOf(entry.getFile().getIncludeLoc());
    if (file && line.file) contents.inclusions.emplace_back(line, file);
    if (file && !line.file) contents.forced.push_back(file);
  }
}

void addArguments(std::vector<TemplateArgument> &all, const clang::TemplateParameterList &names,
                  llvm::ArrayRef<clang::TemplateArgument> values,
                  const clang::ASTContext &context) {
  clang::PrintingPolicy policy = context.getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  for (auto [name, value] : llvm::zip(names, values)) {
    TemplateArgument &made = all.emplace_back(name->getNameAsString());
    if (value.getKind() == clang::TemplateArgument::Type)
      made.text = value.getAsType().getAsString(policy);
    if (value.getKind() != clang::TemplateArgument::Integral) continue;
    made.text = llvm::toString(value.getAsIntegral(), 10);
    made.type = value.getIntegralType().getAsString(policy);
  }
}

} // namespace

Contents contentsOf(const clang::ASTContext &context, Locations &locations) {
  Contents contents{locations.fileOf(locations.sources.getMainFileID())};
  Lister(contents, locations).addAll(*context.getTranslationUnitDecl(), {});
  addInclusions(contents, locations);
  return contents;
}

bool isPlainConstant(const clang::VarDecl &decl) {
  const clang::QualType type = decl.getType();
  if (!type.isConstQualified() || type.isVolatileQualified() || isa<clang::ParmVarDecl>(decl))
    return false;
  clang::ASTContext &context = decl.getASTContext();
  const clang::VarDecl *owner = nullptr;
  const clang::Expr *value = decl.getAnyInitializer(owner);
  if (!value || !(type->isRealType() || type->isEnumeralType())) return false;
  // In a template, the instantiations will tell.
  if (value->isValueDependent()) return namesOnlyConstants(*value, decl);
  const bool isFolded =
      context.getLangOpts().CPlusPlus && decl.isUsableInConstantExpressions(context);
  return (isFolded || (decl.isFileVarDecl() && !decl.isExternallyVisible())) &&
         value->isEvaluatable(context) && namesOnlyConstants(*value, decl);
}

std::vector<std::string> namespacesAround(const clang::DeclContext &context) {
  std::vector<std::string> names;
  for (const clang::DeclContext *outer = &context; outer; outer = outer->getLexicalParent())
    if (auto *space = dyn_cast<clang::NamespaceDecl>(outer);
        space && !space->isAnonymousNamespace())
      names.insert(names.begin(), space->getNameAsString());
  return names;
}

std::vector<TemplateArgument> templateArgumentsOf(const clang::FunctionDecl &decl) {
  std::vector<TemplateArgument> all;
  const clang::ASTContext &context = decl.getASTContext();
  if (!decl.isTemplateInstantiation()) return all;
  if (auto *instance = dyn_cast<clang::ClassTemplateSpecializationDecl>(decl.getDeclContext())) {
    auto *partial = dyn_cast<clang::ClassTemplatePartialSpecializationDecl *>(
        instance->getSpecializedTemplateOrPartial());
    addArguments(all,
                 *(partial ? partial->getTemplateParameters()
                           : instance->getSpecializedTemplate()->getTemplateParameters()),
                 instance->getTemplateInstantiationArgs().asArray(), context);
  }
  const clang::FunctionDecl *pattern = decl.getTemplateInstantiationPattern();
  if (pattern && pattern->getDescribedFunctionTemplate() && decl.getTemplateSpecializationArgs())
    addArguments(all, *pattern->getDescribedFunctionTemplate()->getTemplateParameters(),
                 decl.getTemplateSpecializationArgs()->asArray(), context);
  return all;
}

} // namespace pwadvise::frontend
