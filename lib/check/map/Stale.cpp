// map-stale: one side reads its copy of resident data after the other has changed it.

#include "check/Ranges.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::check {

using namespace analysis;

namespace {

/// The statement of `function` that makes `access`, with the loops around it that do nothing to the
/// device.
const Stmt *statementFor(const Access &access, const Function &function) {
  const Stmt *found = access.statement->function == &function ? access.statement : nullptr;
  forEachStmt(*function.body, [&](const Stmt &stmt) {
    if (stmt.span.contains(access.place->span) && !stmt.is(Stmt::Kind::Declaration)) found = &stmt;
  });
  auto mayUseDevice = [](const Stmt &stmt) {
    bool may = !stmt.parent;
    forEachStmt(stmt, [&](const Stmt &part) {
      for (const Directive *directive : part.directives) may |= directive->movesData();
    });
    forEachExpr(stmt, [&](const Expr &expr) { may |= expr.callee && !expr.callee->library; });
    return may;
  };
  const Stmt *outermost = nullptr;
  for (; found && found->parent; found = found->parent) {
    if (found->parent->hasBraces && !outermost) outermost = found;
    if (outermost && mayUseDevice(*found)) break;
    if (found->parent->hasBraces) outermost = found;
  }
  return outermost;
}

void offerUpdate(Diagnostic &defect, const Subject &subject, const StaleRead &stale) {
  const Section *section = stale.staleness.stay->opened;
  if (!section || !section->item || !stale.read) return;
  const Directive &opener = *section->construct->directive;
  const Stmt *before = stale.kernel ? stale.kernel->directive->statement
                                    : statementFor(*stale.read, *opener.statement->function);
  if (!before || !before->parent->hasBraces || before == opener.statement ||
      !meansTheSame(subject.context, *section->item, *opener.statement, *before))
    return;
  const std::string item = "(" + std::string(section->item->span.text()) + ")";
  const emit::Directive update =
      opener.isOpenAcc()
          ? emit::Directive{"acc update", (stale.kernel ? "device" : "self") + item}
          : emit::Directive{"omp target update", (stale.kernel ? "to" : "from") + item};
  Mending().precede(*before, update).offer(defect, "add " + quote(update[0] + " " + update[1]));
}

void offerAlways(Diagnostic &defect, const Section &skipped) {
  if (!skipped.item || skipped.construct->directive->isOpenAcc()) return;
  Transfer transfer = skipped.transfer;
  transfer.isAlways = true;
  offerTransfer(defect, skipped, transfer);
}

} // namespace

void checkStaleData(const Subject &subject, const Traffic &traffic) {
  for (const StaleRead &stale : traffic.staleReads) {
    if (causeOf(stale) != Cause::NotUpdated) continue;
    const Staleness &staleness = stale.staleness;
    const Stay &stay = *staleness.stay;
    const Section *skipped = staleness.skipped;
    const std::string name = nameOf(stale.read ? *stale.read : *staleness.write);
    if (staleness.undone) {
      Diagnostic &defect = subject.report("map-stale", stale.isCertain, placeOf(*staleness.undone),
                                          "this copies the host's old " + name +
                                              " over what the device has written");
      addNotes(defect.notes, *staleness.write);
      if (stale.read) addNotes(defect.notes, *stale.read, ", on the host");
      continue;
    }
    Diagnostic &defect = subject.report(
        "map-stale", stale.isCertain,
        skipped        ? placeOf(*skipped)
        : stale.kernel ? stale.kernel->directive->words
                       : stale.read->place->span,
        staleness.wasCopiedBack
            ? "this copies the device's old " + name + " over what the host has written"
        : stale.kernel
            ? "the device reads an old copy of " + name + ", which the host has changed"
            : "the host reads an old copy of " + name + ", which the device has changed");
    addNotes(defect.notes, *staleness.write);
    if (stale.read && (skipped || stale.kernel)) addNotes(defect.notes, *stale.read);
    if (staleness.wasCopiedBack) continue;
    if (stay.opened)
      defect.notes.push_back(
          {placeOf(*stay.opened), skipped ? "it is on the device from here on, so the "
                                            "other clause only counts a reference"
                                          : "it is on the device from here on"});

    // A copy one way must not undo what has been written on the other side.
    if (stay.isExchanged) continue;
    const Construct *writer =
        stale.kernel ? nullptr : subject.execution.ownerOf(*staleness.write)->kernel();
    const Directive *at = skipped        ? skipped->construct->directive
                          : stale.kernel ? stale.kernel->directive
                                         : writer->directive;
    const bool mayCopyIn = !traffic.newerOnDevice.contains({at, stay.base}),
               mayCopyOut = !traffic.newerOnHost.contains({at, stay.base});
    if (stale.kernel ? !traffic.newerOnDevice.contains({stale.kernel->directive, stay.base})
                     : mayCopyOut && !stay.isWrittenOnHost)
      offerUpdate(defect, subject, stale);
    if (skipped && (mayCopyIn || !skipped->transfer.copiesIn) &&
        (mayCopyOut || !skipped->transfer.copiesOut))
      offerAlways(defect, *skipped);
  }
}

} // namespace pwadvise::check
