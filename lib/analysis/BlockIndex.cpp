#include "analysis/BlockIndex.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::analysis {

BlockIndex::BlockIndex(const Stmt &block) {
  for (size_t at = 0; at < block.children.size(); ++at) {
    positions[block.children[at]] = at;
    forEachStmt(*block.children[at], [&](const Stmt &stmt) { index(stmt, at); });
  }
}

void BlockIndex::index(const Stmt &stmt, size_t position) {
  using enum Stmt::Kind;
  if (llvm::is_contained({Switch, Goto, Break, Continue, Return, Opaque}, stmt.kind))
    jumps.push_back(position);
  if (stmt.variable) names[stmt.variable].push_back(position);
  auto note = [&](const Expr &expr) {
    if (expr.variable) names[expr.variable].push_back(position);
    if (expr.statement) jumps.push_back(position);
    if (expr.callee || expr.is(Expr::Kind::Opaque)) calls.push_back(position);
  };
  for (const Expr *expr : {stmt.expr, stmt.step})
    if (expr) forEachExpr(*expr, note);
  for (const Type *type = stmt.variable ? stmt.variable->type : nullptr; type; type = type->element)
    if (type->extent) forEachExpr(*type->extent, note);
}

std::optional<size_t> BlockIndex::positionOf(const Stmt &child) const {
  auto found = positions.find(&child);
  return found == positions.end() ? std::nullopt : std::optional(found->second);
}

size_t BlockIndex::nextConcerning(const Variable &variable, size_t first) const {
  size_t nearest = SIZE_MAX;
  auto consider = [&](const Positions &some) {
    if (auto found = llvm::lower_bound(some, first); found != some.end())
      nearest = std::min(nearest, *found);
  };
  consider(jumps);
  if (!variable.isLocal()) consider(calls);
  if (auto named = names.find(&variable); named != names.end()) consider(named->second);
  return nearest;
}

} // namespace pwadvise::analysis
