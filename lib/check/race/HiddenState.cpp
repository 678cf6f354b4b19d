// race-hidden-state: threads call a function that keeps its state in one place for all of them.

#include "check/Advice.h"
#include "check/Exclusion.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::check {

using namespace analysis;

bool checkStaticState(const Subject &subject, const Conflict &conflict) {
  const Access &write = conflict.write();
  const Variable *variable = write.base.object;
  if (isGenerator(*write.place->type)) {
    subject
        .report("race-hidden-state", /*isCertain=*/false, write.place->span,
                "several " + conflict.team.name() + " draw from " + conflict.name() +
                    " at once, and each draw changes it")
        .notes = {{conflict.directive().words, "they are started here"}};
    return true;
  }
  if (!variable || variable->isLocal() || !variable->function || !write.call ||
      isInText(write, conflict.directive()))
    return false;
  Diagnostic &defect = subject.report(
      "race-hidden-state", conflict.isCertain, write.call->span,
      quote(variable->function->name) + " keeps " + quote(variable->identifier()) +
          " from call to call, and several " + conflict.team.name() + " call it at once");
  defect.notes = {{write.place->span, "it is written here"},
                  {conflict.directive().words, "they are started here"}};
  return true;
}

void checkHiddenState(const Subject &subject, const Construct &construct) {
  const Execution &execution = subject.execution;
  for (const Team &team : teamsOf(execution, construct)) {
    bool isLocked = false;
    for (const Event &event : execution.eventsOf(construct)) {
      if (event.kind == Event::Kind::Lock || event.kind == Event::Kind::Unlock)
        isLocked = event.kind == Event::Kind::Lock;
      if (event.kind != Event::Kind::Stateful || !team.members->contains(event.loop)) continue;
      const bool takesTurns =
          isLocked ||
          llvm::any_of(
              std::array{Leaf::Critical, Leaf::Single, Leaf::Masked, Leaf::Ordered},
              [&](Leaf leaf) { return construct.contains(event.construct->nearest(leaf)); });
      const bool isOneMember = llvm::any_of(conjunctsOf(event.reached), [&](const Formula &test) {
        return test == equal(*team.members->index, 0);
      });
      if ((takesTurns && !team.isOfTeams()) || isOneMember || event.reached.isFalse()) continue;
      // Some libraries lock the state, and then it is only the order of the results that varies.
      subject
          .report("race-hidden-state", /*isCertain=*/false, event.span,
                  quote(event.reason) + " keeps one state for all " + team.name() +
                      ", so its results depend on which calls it first")
          .notes = {{construct.directive->words, "they are started here"}};
    }
  }
}

} // namespace pwadvise::check
