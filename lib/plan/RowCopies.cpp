#include "plan/Steps.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::plan {
namespace {

using namespace analysis;
using Kind = Expr::Kind;

/// The expressions in the loop's own text that give the address of the table.
std::vector<const Expr *> mentionsOf(const Draft &draft, const Base &table) {
  std::vector<const Expr *> found;
  forEachExpr(draft.kernel.loop(), [&](const Expr &expr) {
    auto invariant = draft.nest().invariants.find(&expr);
    bool isNamed = (expr.is(Kind::Load) || expr.is(Kind::Decay)) && table.variable() &&
                   expr[0].variable == table.variable();
    if (!draft.replaced.contains(&expr) &&
        (isNamed ||
         (invariant != draft.nest().invariants.end() && invariant->second == table.pointer)))
      found.push_back(&expr);
  });
  return found;
}

/// Whether the loop would mean the same if a plain table of pointers stood for the table.
bool canReplace(const Draft &draft, const Rows &rows, const Accesses &reads,
                const std::vector<const Expr *> &named) {
  const Base &table = rows.table;
  if (table.rows || named.empty() ||
      (table.variable() && draft.verdict.parallelism.find(*table.variable())))
    return false;
  if (table.variable() && rows.steps == 1)
    return llvm::none_of(draft.nest().callees, [&](const Function *callee) {
      return mentions(*callee->body, *table.variable());
    });
  // In a vector of vectors, only `a[i][j]` means the same.
  std::set<const Expr *> plain;
  forEachExpr(draft.kernel.loop(), [&](const Expr &expr) {
    if (!expr.is(Kind::Element) || !expr[0].is(Kind::Load)) return;
    const Expr &entry = expr[0][0], &row = rows.areOwned && entry.field ? entry[0] : entry;
    if (row.is(Kind::Element) && llvm::is_contained(named, row.operands[0]) &&
        (!rows.areOwned || (expr[0].span.end == row.span.end && row[0].span.end < row.span.end &&
                            expr.operands.size() == 2)))
      plain.insert(&entry);
  });
  return rows.steps == (rows.areOwned ? 2U : 1U) &&
         (!rows.areOwned || named.size() == plain.size()) &&
         llvm::all_of(reads, [&](const Access *read) {
           return !read->call && (!rows.areOwned || plain.contains(read->place));
         });
}

std::optional<Obstacle> copyRows(Draft &draft, const Accesses &accesses, const Accesses &reads) {
  const Rows &rows = *accesses.front()->base.rows;
  const Type &row = *rows.symbol->type;
  std::vector<const Expr *> named = mentionsOf(draft, rows.table);
  if (!canReplace(draft, rows, reads, named) || !row.element->isPlainData ||
      row.element->bytes == 0 || row.spelling.find('(') != std::string::npos ||
      llvm::any_of(accesses, [](const Access *access) { return access->place->type->isPointer(); }))
    return Obstacle{"unmappable",
                    "only a table of pointers to rows of plain data can be copied, and " +
                        quote(rows.table.name()) + " is more than that",
                    {{accesses.front()->place->span, "here"}}};

  Formula assumed = everyLoopRuns(draft.context, draft.nest());
  OrObstacle<Survey::RowList> list =
      listRows(draft.context, draft.nest(), accesses, assumed, draft.kernel.survey);
  if (!list) return list.obstacle();
  if (list->overreach)
    return Obstacle{"unknown-range",
                    "copying all that it might touch could go outside a row of " +
                        quote(rows.table.name()),
                    {{list->overreach->place->span, "here"}}};
  OrObstacle<Footprint> table = footprintOf(draft.context, draft.nest(), reads, assumed);
  draft.require(assumed && table->condition);

  const Variable &alias = draft.declare(rows.table.name() + "_device");
  for (const Expr *mention : named) {
    draft.drop(*mention);
    draft.aliased[mention] = alias.name;
  }
  draft.copiedBases.insert({accesses.front()->base, rows.table});
  draft.kernel.rowCopies.push_back({list->name, &alias, &row, *table, writes(accesses)});
  draft.extraTransfers.push_back({*table, Transfer::Direction::In, alias.name});
  return std::nullopt;
}

} // namespace

std::optional<Obstacle> chooseRowCopies(Draft &draft) {
  if (!offloads(draft.kernel.target)) return std::nullopt;
  auto groups = sharedAccessesIn(draft.nest(), draft.nest().root());
  for (const auto &[base, accesses] : groups)
    for (const auto &[table, reads] : groups) {
      if (!base.rows || base.rows->table != table) continue;

      if (auto obstacle = copyRows(draft, accesses, reads)) return obstacle;
    }
  return std::nullopt;
}

} // namespace pwadvise::plan
