// race-reduction-level: an inner construct reduces a variable that the teams, gangs or threads
// around it share, and they do not.

#include "check/Advice.h"
#include "check/Exclusion.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::check {

using namespace analysis;

bool checkReductionLevel(const Subject &subject, const Conflict &conflict) {
  const Copy *one = copyBehind(subject.execution, *conflict.first),
             *other = copyBehind(subject.execution, *conflict.second);
  if (!one || !other || one->kind != Copy::Kind::Reduction || other->kind != one->kind)
    return false;
  const Construct &inner = *subject.execution.ownerOf(*conflict.first);
  // If the outer construct starts the total afresh, each of its members needs one of its own.
  if (llvm::any_of(conflict.all, [](const Access *access) {
        return access->isWrite && access->kind != Access::Kind::Combined;
      }))
    return false;

  const Directive &outer = conflict.team.isOfTeams() && !conflict.directive().isOpenAcc()
                               ? *conflict.team.construct->directive
                               : conflict.directive();
  Diagnostic &defect = subject.report("race-reduction-level",
                                      conflict.isCertain || conflict.isConditional, outer.words,
                                      nameOf(*one) + " is reduced within each of the " +
                                          conflict.team.name() + ", but not across them");
  defect.notes.push_back(
      {placeOf(*one, *inner.directive), "this reduction does not reach that far"});
  if (const Operator op = one->clause->reduces();
      one->variable && op != Operator::None && one->item->ranges.empty()) {
    Mending mending;
    reduceOutwards(mending, inner, *one->variable, op);
    mending.offer(defect, "reduce it at the outer level too");
  }
  return true;
}

} // namespace pwadvise::check
