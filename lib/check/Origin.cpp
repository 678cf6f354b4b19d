#include "check/Origin.h"

#include "plan/Directives.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::check {

using namespace analysis;

bool isGuardedByRewrite(const Construct &construct) {
  for (const Stmt *stmt = construct.directive->statement; stmt && stmt->parent;
       stmt = stmt->parent) {
    const Stmt &outer = *stmt->parent;
    if (outer.is(Stmt::Kind::If) && outer.body == stmt && outer.otherwise &&
        llvm::any_of(outer.span.file->comments, [&](Span comment) {
          return outer.otherwise->span.contains(comment) && comment.text() == plan::FallbackMarker;
        }))
      return true;
  }
  return false;
}

bool isSupportCode(const Construct &construct) {
  const Stmt *stmt = construct.directive->statement;
  return stmt && plan::supportMarkerOf(*stmt->function);
}

bool usesOtherLocks(const Execution &execution, const Construct &construct) {
  bool uses = false;
  auto note = [&](const Expr &expr) {
    uses |= expr.type->isLibrary && llvm::StringRef(expr.type->identity).contains("mutex");
  };
  forEachExpr(construct.directive->statement ? *construct.directive->statement
                                             : *execution.nest.root().stmt,
              note);
  for (const Function *callee : execution.nest.callees) forEachExpr(*callee->body, note);
  return uses;
}

} // namespace pwadvise::check
