#pragma once

#include "frontend/DirectiveReader.h"
#include "frontend/Linkage.h"

#include "clang/AST/ASTContext.h"
#include "clang/AST/ExprCXX.h"
#include "clang/AST/StmtCXX.h"
#include "clang/AST/TypeOrdering.h"

#include <map>

namespace pwadvise::frontend {

/// Where the elements of an array or a container are.
struct Elements {
  Expr *start;
  Expr *count; ///< None if it does not know.
};

/// A call whose callee's one expression is being lowered in its place.
struct Expansion {
  const clang::FunctionDecl *callee;
  const clang::Expr *object;
  llvm::ArrayRef<const clang::Expr *> arguments;
  const Expansion *outer;
};

/// Adds one translation unit to the program. Whatever has no counterpart in the model becomes an
/// opaque node that still shows the variables it names.
class Lowering {
public:
  Lowering(Program &program, Linkage &linkage, Locations &locations, clang::ASTContext &context,
           const Markers *markers = nullptr)
      : program(program), linkage(linkage), locations(locations), context(context),
        markers(markers) {}

  void lowerTranslationUnit();
  /// False if an earlier unit has the same definition.
  bool define(const clang::FunctionDecl &decl);
  void declare(const clang::FunctionDecl &decl);
  void defineMember(const clang::FieldDecl &decl);
  void defineGlobal(const clang::VarDecl &decl);

private:
  // Declarations.cpp
  const Type *typeOf(clang::QualType type);
  const Type *declaredTypeOf(const clang::VarDecl &decl);
  std::vector<const Expr *> variableSizesIn(clang::QualType type);
  std::vector<Member> membersOf(const clang::RecordDecl &record);
  const Type *withExtents(const Type *type, clang::TypeLoc written);
  Variable *variableOf(const clang::VarDecl &decl);
  Variable *errnoVariable();
  void noteVisible(Visibility &visibility, const clang::Decl &decl);
  void noteDeclaration(Function &function, const clang::FunctionDecl &decl);
  Function *functionOf(const clang::FunctionDecl &decl);
  const Field *fieldOf(const clang::FieldDecl &decl);
  const Expr *lowerInitialiser(const clang::CXXCtorInitializer &member);
  std::optional<LibraryRole> libraryRoleOf(const clang::FunctionDecl &decl) const;

  // Definitions.cpp
  std::optional<Definition> definitionOf(const clang::FunctionDecl &decl);
  std::optional<Definition> definitionOf(const clang::VarDecl &decl);
  void noteSymbol(Function &function, const clang::FunctionDecl &decl);

  // Scopes.cpp
  bool isLibraryClass(clang::QualType type) const;
  const Scope *scopeOf(const clang::DeclContext &context);
  Signature signatureOf(const clang::FunctionDecl &decl);

  // LowerStmt.cpp
  Stmt *lower(const clang::Stmt *stmt);
  void fill(Stmt &out, const clang::Stmt &stmt);
  void fillLoop(Stmt &out, Stmt::LoopForm form, const clang::Stmt *init, const clang::Expr *test,
                const clang::Expr *step, const clang::Stmt *body);
  void fillRangeLoop(Stmt &out, const clang::CXXForRangeStmt &loop);
  bool fillAssertion(Stmt &out, const clang::Expr &expr);
  bool fillSwap(Stmt &out, const clang::Expr &expr);
  Stmt &declaration(Variable &variable, const Expr *value);
  void fillDeclarations(Stmt &out, const clang::DeclStmt &stmt);
  void addDeclaration(Stmt &out, const clang::VarDecl &decl);
  void fillOpaque(Stmt &out, const clang::Stmt &stmt);
  Stmt &newStmt(Stmt::Kind kind);
  Span spanOf(const clang::Stmt &stmt);

  // LowerDirective.cpp
  /// The statement that a directive governs, if `stmt` is the marker of one.
  Stmt *lowerDirected(const clang::Stmt &stmt);
  void complete(Item &item, const clang::Expr &name);

  // LowerExpr.cpp
  const Expr *lower(const clang::Expr *expr);
  const Expr *lowerInitialiser(const clang::VarDecl &decl);
  const Expr *lowerBinding(const clang::Expr *expr, clang::QualType to);
  const Expr *lowerValue(const clang::Expr *expr);
  const Expr *lowerUnnamed(const clang::Expr &expr);
  const Expr *lowerName(const clang::Expr &expr, const clang::ValueDecl &decl, bool isCapture);
  const Expr *lowerThis(const clang::Expr &expr);
  bool noteCapture(Expr &name, const clang::VarDecl &decl);
  const Expr *lowerCast(const clang::CastExpr &expr);
  const Expr *lowerUnary(const clang::UnaryOperator &expr);
  const Expr *lowerBinary(const clang::BinaryOperator &expr);
  const Expr *lowerMember(const clang::MemberExpr &expr);

  const Expr *constant(const clang::Expr &expr, std::string name);
  const Expr *integer(int64_t value, clang::QualType type);
  const Expr *referent(const clang::Expr &expr, Expr &reference);
  Expr &opaque(const clang::Expr &expr, std::string what);
  Expr &newExpr(Expr::Kind kind, const clang::Expr &source, std::vector<const Expr *> operands = {},
                Operator op = Operator::None);
  /// A node that the source has no text for.
  Expr &unwritten(Expr::Kind kind, const Type *type, Span near,
                  std::vector<const Expr *> operands = {}, Operator op = Operator::None);
  Variable &unnamedVariable(const Type *type, Span near);
  std::optional<int64_t> valueOf(const clang::Expr &expr) const;

  // LowerCall.cpp
  const Expr *lowerCall(const clang::CallExpr &expr);
  const Expr *lowerConstruction(const clang::CXXConstructExpr &expr);
  const Expr *lowerLambda(const clang::LambdaExpr &expr);
  const Expr *lowerObject(const clang::Expr &object);
  Expr &call(const clang::Expr &source, const clang::FunctionDecl &callee, const Expr *object,
             llvm::ArrayRef<const clang::Expr *> arguments);
  Expr &temporary(const clang::Expr &source, std::vector<const Expr *> value);
  bool isInReach(const clang::CXXMethodDecl &lambda, const clang::Expr &object) const;

  // Accessors.cpp
  const Expr *expand(const clang::CallExpr &call, const clang::FunctionDecl &callee,
                     const clang::Expr *object, llvm::ArrayRef<const clang::Expr *> arguments);
  const Expr *lowerArgument(const clang::Expr &name, bool isLoaded);
  const Expr *lowerExpandedThis();
  bool meansAnotherThing(const Expr &part);
  const Expr *spelledOut(const Expr *value, clang::QualType type);
  const Type *portableTypeOf(clang::QualType type);

  // LowerLibrary.cpp
  std::optional<Elements> elementsOf(const clang::Expr &container);
  const Expr *lowerContainerCall(const clang::CallExpr &call, const clang::CXXMethodDecl &method);
  const Expr *lowerIteratorCall(const clang::CXXOperatorCallExpr &call);
  const Expr *lowerComplexCall(const clang::CallExpr &call, const clang::FunctionDecl &callee);
  const Expr *pureCall(const clang::Expr &source, const std::string &name,
                       llvm::ArrayRef<const clang::Expr *> operands);
  Expr &partOf(const clang::Expr &container, Field field, clang::QualType type);

  Program &program;
  Linkage &linkage;
  Locations &locations;
  clang::ASTContext &context;
  const Markers *markers;
  llvm::DenseMap<clang::QualType, const Type *> types;
  llvm::DenseMap<const clang::Decl *, Variable *> variables;
  llvm::DenseMap<const clang::Decl *, Function *> functions;
  llvm::DenseMap<const clang::Decl *, Field *> fields;
  llvm::DenseMap<const clang::DeclContext *, const Scope *> scopes;
  llvm::DenseSet<const Function *> defined;

  /// Where lowering stands.
  struct Cursor {
    Function *function = nullptr;
    const clang::FunctionDecl *decl = nullptr;
    const Variable *self = nullptr;
    const Expansion *expansion = nullptr;
    const Stmt *statement = nullptr;
  } cursor;
};

Operator operatorOf(clang::BinaryOperatorKind opcode);
/// The class, if it is a template of the standard library whose first argument is a type.
const clang::ClassTemplateSpecializationDecl *standardClassOf(clang::QualType type);
bool isStandardComplex(clang::QualType type);
/// The pointer that an iterator of a vector or a span holds, or a null type.
clang::QualType pointerIn(clang::QualType iterator);
/// What `Type::base` is for a class, or a null type.
clang::QualType plainBaseOf(clang::QualType type);

std::vector<Getter> gettersOf(const clang::FieldDecl &field);

} // namespace pwadvise::frontend
