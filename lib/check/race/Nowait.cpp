// race-nowait: something uses data that a construct with `nowait` or `async` has not finished with.

#include "check/Advice.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::check {

using namespace analysis;

bool checkNowait(const Subject &subject, const Conflict &conflict) {
  const Construct *left = conflict.moment.left;
  const Clause *clause = left ? left->directive->find("nowait") : nullptr;
  if (!clause || !conflict.team.isOfThreads()) return false;
  Diagnostic &defect = subject.report(
      "race-nowait", conflict.isCertain, clause->span,
      "a thread that does not wait here " + std::string(conflict.isCertain ? "uses " : "may use ") +
          conflict.name() + " while another is still at work on it");
  defect.notes = conflict.notes();
  if (conflict.moment.needsOtherSchedule)
    defect.notes.push_back({{}, "this is safe only if both loops say 'schedule(static)'"});
  Mending().remove(*clause).offer(defect, "remove 'nowait'");
  return true;
}

void checkPendingWork(const Subject &subject, const Traffic &traffic) {
  for (const Hazard &hazard : traffic.hazards) {
    const Directive &directive = *hazard.deferred->directive;
    const Clause &clause = *directive.find(directive.isOpenAcc() ? "async" : "nowait");
    Diagnostic &defect =
        subject.report("race-nowait", hazard.isCertain, clause.span,
                       (hazard.access ? nameOf(*hazard.access) : nameOf(*hazard.section)) +
                           " is used before anything has waited for this " + quote(directive.name));
    if (hazard.access)
      addNotes(defect.notes, *hazard.access);
    else
      defect.notes.push_back({placeOf(*hazard.section), "it is moved or released here"});
    // In OpenACC, what is no longer in a queue would overtake the rest of that queue.
    Mending mending;
    if (directive.isOpenAcc() && !directive.find("wait"))
      mending.replace(clause.span, "wait");
    else
      mending.remove(clause);
    mending.offer(defect, "remove " + quote(clause.name));
  }
}

} // namespace pwadvise::check
