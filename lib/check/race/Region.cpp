// race-region: code that the threads of a region run side by side, outside any one loop, races.

#include "check/Advice.h"
#include "check/Exclusion.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::check {

using namespace analysis;

bool checkRegion(const Subject &subject, const Conflict &conflict) {
  if (conflict.moment.kind == Moment::Kind::Iterations) return false;
  const bool areSections = conflict.moment.kind == Moment::Kind::Sections;
  Diagnostic &defect =
      subject.report("race-region", conflict.isCertain, conflict.directive().words,
                     (areSections ? "two sections" : "several " + conflict.team.name()) +
                         (conflict.isCertain ? " use " : " may use ") + conflict.name() +
                         " at once, and one of them writes it");
  defect.notes = conflict.notes();
  const Exclusion exclusion(subject.execution, conflict.team);
  if (conflict.when) defect.notes.push_back({{}, "they meet if " + *conflict.when});
  if (conflict.team.isOfTeams())
    defect.notes.push_back(
        {{}, "nothing within a kernel makes " + conflict.team.name() + " wait for each other"});
  else if (exclusion.isGuarded(*conflict.first) || exclusion.isGuarded(*conflict.second))
    defect.notes.push_back({{}, "both must be atomic, or under the same 'critical' or lock"});
  else if (!areSections && conflict.first->place != conflict.second->place)
    defect.notes.push_back({{}, "no barrier lies between the two"});
  return true;
}

} // namespace pwadvise::check
