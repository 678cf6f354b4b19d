#include "plan/Steps.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::plan {
namespace {

/// Whether the running value can be put into `a[i] += a[i - 1]`, and the target taken out.
bool isEditable(const patterns::Update &update) {
  const Stmt &stmt = *update.statement;
  const Expr &assign = *stmt.expr, &target = assign[0];
  if (!target.span.exact || target.span.begin != stmt.span.begin ||
      llvm::any_of(update.places, [](const Expr *place) { return !place->span.exact; }))
    return false;
  llvm::StringRef rest = stmt.span.text().substr(target.span.end - stmt.span.begin);
  return rest.ends_with(';') &&
         rest.split('=').first.trim() == (assign.op == Operator::None ? "" : spellingOf(assign.op));
}

} // namespace

std::optional<Obstacle> addScans(Draft &draft) {
  Shape &shape = draft.kernel.shape;
  shape.totals = draft.verdict.totals;
  for (const patterns::Scan &scan : draft.verdict.parallelism.scans) {
    const patterns::Update &update = scan.updates.front();
    bool isCopyable = llvm::none_of(shape.totals.kept, [](const Stmt *stmt) {
      return stmt->is(Stmt::Kind::If) && !stmt->expr->span.exact;
    });
    if (!isCopyable || (scan.isInPlace() && !isEditable(update)))
      return Obstacle{"source-form",
                      "the assignment of its running total is not written plainly",
                      {{update.statement->span, "here"}}};
    std::string stem = scan.base.name();
    const Variable *running =
        scan.isInPlace() ? &draft.declare(stem + "_running", update.type()) : scan.base.object;
    const ScanPlan &planned = shape.scans.emplace_back(ScanPlan{
        scan, running, draft.declare(stem + "_of").name, draft.declare(stem + "_total").name});
    if (draft.kernel.scansInTiles()) continue;
    draft.extraTransfers.push_back({.section = {.isWhole = true},
                                    .direction = Transfer::Direction::InOut,
                                    .name = planned.totals,
                                    .isPerLaunch = true});
  }
  return std::nullopt;
}

} // namespace pwadvise::plan
