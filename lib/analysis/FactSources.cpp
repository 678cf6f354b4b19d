#include "analysis/FactSources.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::analysis {
namespace {

using Kind = Stmt::Kind;

bool neverCompletes(const Stmt &stmt) {
  switch (stmt.kind) {
  case Kind::Block: return !stmt.children.empty() && neverCompletes(*stmt.children.back());
  case Kind::Expression: return stmt.expr->callee && stmt.expr->callee->neverReturns;
  case Kind::Break:
  case Kind::Continue:
  case Kind::Return: return true;
  default: return false;
  }
}

bool loadsInteger(const Expr &expr) {
  return anyExpr(expr,
                 [](const Expr &part) { return loadedVariable(part) && part.type->isIntegral(); });
}

bool callsOwnCode(const Expr &expr) {
  return anyExpr(expr, [](const Expr &part) { return part.callee && part.callee->body; });
}

} // namespace

std::pair<const Variable *, const Expr *> definitionIn(const Stmt &stmt) {
  if (stmt.is(Kind::Declaration)) return {stmt.expr ? stmt.variable : nullptr, stmt.expr};
  if (!stmt.is(Kind::Expression) || !stmt.expr->is(Expr::Kind::Assign, Operator::None)) return {};
  return {(*stmt.expr)[0].variable, &(*stmt.expr)[1]};
}

void FactSources::Block::add(const Stmt &stmt) {
  if (stmt.is(Kind::Block))
    for (const Stmt *child : stmt.children) add(*child);
  if (stmt.is(Kind::If) && !stmt.otherwise && neverCompletes(*stmt.body)) {
    all.push_back(&stmt);
    if (loadsInteger(*stmt.expr)) restricting.push_back(&stmt);
  }
  auto [variable, value] = definitionIn(stmt);
  if (!variable || !(variable->type->isIntegral() || variable->type->isPointer())) return;
  all.push_back(&stmt);
  definitions[variable].push_back(&stmt);
  // A function that allocates may test its arguments.
  if (variable->type->isPointer() && callsOwnCode(*value)) restricting.push_back(&stmt);
}

FactSources::Block &FactSources::blockAround(const Stmt &stmt) {
  const Stmt &outer = *stmt.parent;
  auto [known, isNew] = blocks.try_emplace(&outer);
  if (isNew && outer.is(Kind::Block) && !(outer.parent && outer.parent->is(Kind::Switch)))
    known->second.add(outer);
  return known->second;
}

llvm::ArrayRef<const Stmt *> FactSources::before(const Stmt &stmt, const Statements &some) const {
  auto end = llvm::partition_point(
      some, [&](const Stmt *each) { return usage.startOf(*each) < usage.startOf(stmt); });
  return llvm::ArrayRef(some).take_front(end - some.begin());
}

llvm::ArrayRef<const Stmt *> FactSources::before(const Stmt &stmt) {
  return before(stmt, blockAround(stmt).all);
}

llvm::ArrayRef<const Stmt *> FactSources::newBefore(const Stmt &stmt, bool isForCaller) {
  Block &block = blockAround(stmt);
  size_t &given = isForCaller ? block.givenForCaller : block.given;
  llvm::ArrayRef<const Stmt *> all = before(stmt);
  if (all.size() <= given) return {};
  return all.drop_front(std::exchange(given, all.size()));
}

size_t FactSources::countAt(const Stmt &at) {
  size_t count = 0;
  for (const Stmt *inner = &at; inner->parent; inner = inner->parent)
    count += before(*inner).size();
  return count;
}

FactSources::Statements FactSources::bearingOn(const Stmt &at,
                                               std::vector<const Variable *> variables) {
  std::map<Moment, const Stmt *> found;
  auto want = [&](const Expr &expr) {
    if (expr.variable) variables.push_back(expr.variable);
  };
  auto take = [&](const Stmt &source) {
    if (found.emplace(usage.startOf(source), &source).second) forEachExpr(*source.expr, want);
  };
  for (const Stmt *inner = &at; inner->parent; inner = inner->parent) {
    const Stmt &outer = *inner->parent;
    if (outer.init) forEachExpr(*outer.init, want);
    for (const Expr *expr : {outer.expr, outer.step})
      if (expr) forEachExpr(*expr, want);
    for (const Stmt *source : before(*inner, blockAround(*inner).restricting)) take(*source);
  }
  for (llvm::DenseSet<const Variable *> done; !variables.empty();) {
    const Variable &variable = *variables.back();
    variables.pop_back();
    if (!done.insert(&variable).second) continue;
    if (!variable.isLocal() && variable.initialiser) forEachExpr(*variable.initialiser, want);
    for (const Stmt *inner = &at; inner->parent; inner = inner->parent) {
      const auto &definitions = blockAround(*inner).definitions;
      auto own = definitions.find(&variable);
      if (own == definitions.end()) continue;
      if (auto earlier = before(*inner, own->second); !earlier.empty()) take(*earlier.back());
    }
  }
  auto sources = llvm::make_second_range(found);
  return {sources.begin(), sources.end()};
}

} // namespace pwadvise::analysis
