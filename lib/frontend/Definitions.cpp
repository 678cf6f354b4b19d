#include "frontend/Lowering.h"

#include "clang/AST/Mangle.h"

namespace pwadvise::frontend {
namespace {

using llvm::dyn_cast;
using Kind = Definition::Kind;

bool isRepeated(const clang::FunctionDecl &function) {
  return function.isInlined() || function.isTemplated() || function.isTemplateInstantiation();
}

/// Tells code from what another unit, with other macros, types and constants, makes of its text.
class Fingerprint {
public:
  Fingerprint(const clang::Stmt *code, const Locations &locations, const clang::ASTContext &context)
      : locations(locations), context(context), policy(context.getPrintingPolicy()) {
    policy.AnonymousTagLocations = false;
    add(code);
  }

  std::string text() const { return std::to_string(size_t(hash)); }

  bool usesOwnState = false; ///< A variable of which each unit has its own.

private:
  void add(const clang::Stmt *stmt) {
    if (!stmt) return;
    mix(stmt->getStmtClass());
    if (auto *expr = dyn_cast<clang::Expr>(stmt)) addNode(*expr);
    for (const clang::Stmt *child : stmt->children()) add(child);
  }

  void addNode(const clang::Expr &expr) {
    if (auto *e = dyn_cast<clang::BinaryOperator>(&expr)) mix(e->getOpcode());
    if (auto *e = dyn_cast<clang::UnaryOperator>(&expr)) mix(e->getOpcode());
    if (auto *e = dyn_cast<clang::FloatingLiteral>(&expr)) mix(e->getValue());
    if (auto *e = dyn_cast<clang::DeclRefExpr>(&expr)) addNamed(*e->getDecl());
    if (auto *e = dyn_cast<clang::MemberExpr>(&expr)) addNamed(*e->getMemberDecl());
    if (auto *e = dyn_cast<clang::CXXConstructExpr>(&expr)) addNamed(*e->getConstructor());
    if (auto *e = dyn_cast<clang::CXXDefaultArgExpr>(&expr)) add(e->getExpr());
    if (auto *e = dyn_cast<clang::ExplicitCastExpr>(&expr)) addType(e->getType());
    if (clang::Expr::EvalResult result;
        llvm::isa<clang::IntegerLiteral, clang::CharacterLiteral, clang::CXXBoolLiteralExpr,
                  clang::UnaryExprOrTypeTraitExpr>(expr) &&
        !expr.isValueDependent() && expr.EvaluateAsInt(result, context))
      mix(llvm::APInt(result.Val.getInt()));
  }

  void addNamed(const clang::ValueDecl &decl) {
    if (decl.getIdentifier()) mix(decl.getName());
    if (!seen.insert(&decl).second) return;
    addType(decl.getType());
    if (auto *constant = dyn_cast<clang::EnumConstantDecl>(&decl))
      mix(llvm::APInt(constant->getInitVal()));
    if (locations.isInSystemHeader(decl.getLocation())) return;
    if (auto *function = dyn_cast<clang::FunctionDecl>(&decl);
        function && (!function->isExternallyVisible() || isRepeated(*function)))
      add(function->getBody());
    auto *variable = dyn_cast<clang::VarDecl>(&decl);
    if (!variable || variable->hasLocalStorage()) return;
    if (variable->getType().isConstant(context))
      add(variable->getAnyInitializer());
    else if (!variable->isExternallyVisible())
      usesOwnState = true;
  }

  void addType(clang::QualType type) {
    mix(type.getCanonicalType().getAsString(policy));
    while (!type->getPointeeType().isNull() || type->isArrayType())
      type = type->isArrayType() ? context.getBaseElementType(type) : type->getPointeeType();
    // Two units may each have their own class of one name.
    const clang::RecordDecl *record = type->getAsRecordDecl();
    if (record) record = record->getDefinition();
    if (!record || type->isDependentType() || record->isInvalidDecl() ||
        locations.isInSystemHeader(record->getLocation()) || !seen.insert(record).second)
      return;
    mix(context.getTypeSize(type));
    for (const clang::FieldDecl *field : record->fields()) addNamed(*field);
  }
  void mix(const auto &value) { hash = llvm::hash_combine(hash, value); }

  const Locations &locations;
  const clang::ASTContext &context;
  clang::PrintingPolicy policy;
  llvm::DenseSet<const clang::Decl *> seen;
  llvm::hash_code hash = 0;
};

} // namespace

std::optional<Definition> Lowering::definitionOf(const clang::FunctionDecl &decl) {
  const clang::FunctionDecl *own = decl.getDefinition();
  if (!own || !own->getBody() || own->isImplicit() || own->isDefaulted() ||
      locations.isInSystemHeader(own->getLocation()))
    return std::nullopt;
  const Span place = locations.spanOf(own->getLocation());
  if (own->isWeak()) return Definition{Kind::Weak, place};
  if (!place.file || !(place.file->isIncluded || linkage.mayRepeatUnit()))
    return Definition{Kind::Only, place};
  const Fingerprint body(own->getBody(), locations, context);
  return Definition{body.usesOwnState ? Kind::Only : Kind::Repeated, place, "", body.text()};
}

void Lowering::noteSymbol(Function &function, const clang::FunctionDecl &decl) {
  bool hasLoop = false;
  forEachStmt(*function.body, [&](const Stmt &stmt) { hasLoop |= stmt.isLoop(); });
  if (!hasLoop || decl.isTemplated() || (decl.isExternallyVisible() && !isRepeated(decl))) return;
  function.symbol = clang::ASTNameGenerator(context).getName(&decl);
  function.form = Fingerprint(decl.getBody(), locations, context).text();
}

std::optional<Definition> Lowering::definitionOf(const clang::VarDecl &decl) {
  const clang::VarDecl *own = decl.getDefinition();
  const bool isTentative = !own;
  for (const clang::VarDecl *each : decl.redecls())
    if (!own && each->isThisDeclarationADefinition()) own = each;
  if (!own || locations.isInSystemHeader(own->getLocation())) return std::nullopt;
  const Span place = locations.spanOf(own->getLocation());
  if (own->isWeak()) return Definition{Kind::Weak, place};
  const std::string &type = typeOf(own->getType())->identity;
  if (isTentative) return Definition{Kind::Tentative, place, type};
  const bool isRepeated = own->isInline() || linkage.mayRepeatUnit() ||
                          clang::isTemplateInstantiation(own->getTemplateSpecializationKind());
  if (!isRepeated) return Definition{Kind::Only, place, type};
  const Fingerprint value(own->getInit(), locations, context);
  return Definition{value.usesOwnState ? Kind::Only : Kind::Repeated, place, type, value.text()};
}

} // namespace pwadvise::frontend
