// race-task: a task races with its creator, or with another task.

#include "check/Advice.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::check {

using namespace analysis;

bool checkTask(const Subject &subject, const Conflict &conflict) {
  if (conflict.moment.kind != Moment::Kind::Task) return false;
  Diagnostic &defect = subject.report("race-task", conflict.isCertain, conflict.directive().words,
                                      "this task may still be using " + conflict.name() +
                                          " when other code does, and one of them writes it");
  defect.notes = conflict.notes();
  defect.notes.push_back(
      {{}, "no 'taskwait', 'taskgroup', barrier or 'depend' puts them in order"});
  return true;
}

} // namespace pwadvise::check
