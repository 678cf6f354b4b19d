#include "patterns/Scan.h"

#include "patterns/Recognisers.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::patterns {
namespace {

using namespace analysis;

Answer scanOf(const Question &question, const std::vector<Update> &updates) {
  const Update &first = updates.front();
  bool rounds = first.type().isFloating() && first.op != Operator::Min && first.op != Operator::Max;
  if (question.loop.parent || first.type().is(Type::Kind::Complex) ||
      (rounds && decidesOnFloats(question.nest)))
    return std::nullopt;
  OrObstacle<Parallelism> result = reordered(question, updates);
  if (!result) return result;
  result->scans = {{question.base(), updates}};
  if (question.base().isScalarVariable())
    result->scoped = {{question.base().object, Scoped::Sharing::NoClause}};
  return result;
}

bool isPartOf(const Scan &scan, const Access &access) {
  return llvm::any_of(scan.updates, [&](const Update &update) {
    return llvm::is_contained(update.places, access.place);
  });
}

/// Keeps what the header and the range of `loop` provide, which each pass computes afresh.
void keepHeader(Slice &slice, const Stmt &loop) {
  auto keep = [&](const Stmt &stmt) { slice.kept.insert(&stmt); };
  keep(loop);
  if (loop.init) forEachStmt(*loop.init, keep);
  if (loop.form == Stmt::LoopForm::Range) forEachStmt(*loop.body->children.front(), keep);
}

} // namespace

Answer asScalarScan(const Question &question) {
  if (!question.isLexical()) return std::nullopt;
  std::vector<Update> updates;
  for (const Access *access : question.accesses) {
    if (access->call || access->place->variable != question.base().object) return std::nullopt;
    if (!access->isWrite) continue;
    const Update *update = question.updateOf(*access);
    if (!update || (!updates.empty() && update->op != updates.front().op)) return std::nullopt;
    updates.push_back(*update);
  }
  return updates.empty() ? std::nullopt : scanOf(question, updates);
}

Answer asScanInPlace(const Question &question, const Dependences &dependences) {
  const Loop &loop = question.loop;
  const Access &write = *dependences.front().earlier, &read = *dependences.front().later;
  auto isOtherWrite = [&](const Access *access) { return access->isWrite && access != &write; };
  if (!write.isWrite || llvm::any_of(question.accesses, isOtherWrite) ||
      !question.wholeAssignmentOf(write) || write.loop != &loop || write.domain != loop.domain() ||
      dependences.front().isUnforeseeable() || write.path.size() != read.path.size())
    return std::nullopt;

  Formula before = *loop.index - (loop.counter->variable ? loop.counter->step : Integer(1));
  for (auto [written, wanted] : llvm::zip(write.path, read.path))
    if (written.field != wanted.field ||
        written.index.substitute(*loop.index, before) != wanted.index)
      return std::nullopt;

  std::optional<Update> update = updateFrom(*write.statement, *read.place);
  if (!update || !llvm::all_of(dependences, [&](const Dependence &each) {
        return each.earlier == &write && llvm::is_contained(update->places, each.later->place);
      }))
    return std::nullopt;
  return scanOf(question, {*update});
}

std::optional<Obstacle> sliceTotals(Context &context, Verdict &verdict) {
  const Parallelism &parallelism = verdict.parallelism;
  if (parallelism.scans.empty()) return std::nullopt;
  const Stmt &loop = *verdict.loop;
  Slice &slice = verdict.totals;
  keepHeader(slice, loop);
  for (const Scoped &scoped : parallelism.scoped)
    if (scoped.sharing != Scoped::Sharing::Reduction && scoped.sharing != Scoped::Sharing::Selected)
      slice.scratch.insert(scoped.variable);
  for (const Scan &scan : parallelism.scans) {
    if (!scan.isInPlace()) continue;
    const Update &update = scan.updates.front();
    slice.redirected.insert(update.places.begin(), update.places.end());
    slice.redirected.insert(update.statement->expr);
  }

  Slicer slicer(context, verdict.nest, slice, Slicer::Time::AfterGuard);
  bool isSliced = true;
  forEachStmt(*loop.body, [&](const Stmt &jump) {
    if (jump.is(Stmt::Kind::Continue) && targetOfJump(jump) == &loop)
      isSliced = isSliced && slicer.keep(jump);
  });
  for (const Scan &scan : parallelism.scans)
    for (const Update &update : scan.updates) {
      forEachStmt(*update.statement, [&](const Stmt &stmt) {
        isSliced = isSliced && (stmt.hasBraces || slicer.keep(stmt));
      });
      if (!isSliced)
        return Obstacle{"recurrence",
                        "what each iteration adds to " + quote(scan.base.name()) +
                            " cannot be computed before the rest of it runs",
                        {{update.statement->span, "here"}},
                        /*isProved=*/true};
    }

  for (const Scan &scan : parallelism.scans)
    for (const Access &read : verdict.nest.accesses)
      if (read.base == scan.base && !scan.isInPlace() && slice.kept.contains(read.statement) &&
          !isPartOf(scan, read))
        return Obstacle{"recurrence",
                        "an iteration needs a value of " + quote(scan.base.name()) +
                            " that an earlier one writes",
                        {{scan.updates.front().places.front()->span,
                          quote(scan.base.name()) + " is written here"},
                         {read.place->span, "and read here, which decides what is added next"}},
                        /*isProved=*/true};
  return std::nullopt;
}

} // namespace pwadvise::patterns
