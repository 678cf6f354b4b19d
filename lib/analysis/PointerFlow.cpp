#include "analysis/PointerFlow.h"

#include "llvm/ADT/STLExtras.h"

#include <map>
#include <set>

namespace pwadvise::analysis {
namespace {

using Kind = Stmt::Kind;

/// The pairs of pointers that may lead to one object, each in both orders.
using Sharing = std::set<std::pair<const Variable *, const Variable *>>;

const Expr &withoutOffsets(const Expr &pointer) {
  bool isMoved = pointer.is(Expr::Kind::Convert) || pointer.is(Expr::Kind::Binary, Operator::Add) ||
                 pointer.is(Expr::Kind::Binary, Operator::Subtract);
  return isMoved && pointer[0].type->isPointer() ? withoutOffsets(pointer[0]) : pointer;
}

bool isInExpression(const Stmt *stmt) {
  for (; stmt->parent; stmt = stmt->parent) {
    const Stmt &outer = *stmt->parent;
    if (!llvm::is_contained({outer.init, outer.body, outer.otherwise}, stmt) &&
        !llvm::is_contained(outer.children, stmt))
      return true;
  }
  return false;
}

class Flow {
public:
  Flow(const Usage &usage, const Stmt &at, MayShareObject mayShare)
      : usage(usage), at(at), mayShare(mayShare) {}

  bool areApart(const Variable &a, const Variable &b) {
    if (!track(a) || !track(b)) return false;
    for (const Variable *one : pointers)
      for (const Variable *other : pointers)
        if (one != other && seen.contains(one) && seen.contains(other) &&
            mayShare(nullptr, *one, *other))
          link(one, other);
    bool isEverAssigned = !around.empty();
    if (!isEverAssigned) return !isInExpression(&at) && !now.contains({&a, &b});
    markAround(&at);
    run(*at.function->body);
    return wasReached && !onReaching.contains({&a, &b});
  }

private:
  void markAround(const Stmt *stmt) {
    while (stmt && around.insert(stmt).second) stmt = stmt->parent;
  }

  /// Follows the pointer, and those that it is copied from, if whole statements assign it.
  bool track(const Variable &variable) {
    if (llvm::is_contained(pointers, &variable)) return true;
    auto isWholeStatement = [&](const Use &use) {
      return use.statement && use.expr->is(Expr::Kind::Assign) && !isInExpression(use.statement) &&
             (use.expr->op != Operator::None ||
              (use.statement->is(Kind::Expression) && use.statement->expr == use.expr));
    };
    const Stmt *declaration = variable.declaration;
    bool isOwn = declaration ? declaration->function == at.function && !isInExpression(declaration)
                             : llvm::is_contained(at.function->parameters, &variable);
    if (!isOwn || !variable.type->isPointer() || !variable.isLocal() || usage.escapes(variable) ||
        usage.isUnsteady(variable) || !llvm::all_of(usage.changesOf(variable), isWholeStatement))
      return false;
    pointers.push_back(&variable);
    auto follow = [&](const Stmt &stmt, const Expr &value) {
      markAround(&stmt);
      if (const Variable *copied = loadedVariable(withoutOffsets(value))) track(*copied);
    };
    if (declaration && declaration->expr) follow(*declaration, *declaration->expr);
    for (const Use &change : usage.changesOf(variable))
      if (change.expr->op == Operator::None) follow(*change.statement, (*change.expr)[1]);
    return true;
  }

  void link(const Variable *a, const Variable *b) { now.insert({{a, b}, {b, a}}); }
  static void join(Sharing &into, const Sharing &other) { into.insert(other.begin(), other.end()); }

  void assign(const Variable *pointer, const Expr &value) {
    if (!llvm::is_contained(pointers, pointer)) return;
    const Expr &source = withoutOffsets(value);
    const Variable *copied = loadedVariable(source);
    if (copied == pointer) return;
    std::erase_if(
        now, [&](const auto &pair) { return pair.first == pointer || pair.second == pointer; });
    bool isNew = source.isAllocation ||
                 (source.callee && source.callee->has(LibraryRole::Effect::Allocates));
    for (const Variable *other : pointers) {
      if (other == pointer || isNew) continue;
      bool isShared = llvm::is_contained(pointers, copied)
                          ? other == copied || now.contains({copied, other})
                          : seen.contains(other) && mayShare(&source, *pointer, *other);
      if (isShared) link(pointer, other);
    }
    seen.insert(pointer);
  }

  void runLoop(const Stmt &loop) {
    for (Sharing head = now;; now = head) {
      size_t known = head.size() + seen.size();
      run(*loop.body);
      join(head, now);
      join(head, jumps[&loop]);
      if (head.size() + seen.size() > known) continue;
      now = head;
      return;
    }
  }

  void run(const Stmt &stmt) {
    // Anything else may jump to where the pointers matter.
    if (!around.contains(&stmt) && (stmt.isLoop() || stmt.is(Kind::Expression))) return;
    if (&stmt == &at) wasReached = true, join(onReaching, now);
    if (stmt.init) run(*stmt.init);
    Sharing before = now;
    switch (stmt.kind) {
    case Kind::Declaration: return stmt.expr ? assign(stmt.variable, *stmt.expr) : void();
    case Kind::Expression:
      if (stmt.expr->is(Expr::Kind::Assign, Operator::None))
        assign((*stmt.expr)[0].variable, (*stmt.expr)[1]);
      return;
    case Kind::Break:
    case Kind::Continue: return join(jumps[targetOfJump(stmt)], now);
    case Kind::Loop: return runLoop(stmt);
    case Kind::If:
      run(*stmt.body);
      std::swap(before, now);
      if (stmt.otherwise) run(*stmt.otherwise);
      return join(now, before);
    case Kind::Switch:
      switchEntry.push_back(now);
      run(*stmt.body);
      switchEntry.pop_back();
      join(now, before);
      return join(now, jumps[&stmt]);
    case Kind::Case: join(now, switchEntry.back()); [[fallthrough]];
    default:
      for (const Stmt *part : substatementsOf(stmt)) run(*part);
    }
  }

  const Usage &usage;
  const Stmt &at;
  MayShareObject mayShare;
  std::vector<const Variable *> pointers;
  std::set<const Variable *> seen = {at.function->parameters.begin(),
                                     at.function->parameters.end()};
  Sharing now, onReaching;
  std::map<const Stmt *, Sharing> jumps;
  std::vector<Sharing> switchEntry;
  std::set<const Stmt *> around; ///< Those that hold `at`, or an assignment to one of the pointers.
  bool wasReached = false;
};

} // namespace

bool stayApart(const Usage &usage, const Variable &a, const Variable &b, const Stmt &at,
               MayShareObject mayShare) {
  // A `throw` may skip any assignment in a `try` block.
  return &a != &b && !usage.hasJumps(*at.function) && !usage.hasOpaqueBlock(*at.function) &&
         Flow(usage, at, mayShare).areApart(a, b);
}

} // namespace pwadvise::analysis
