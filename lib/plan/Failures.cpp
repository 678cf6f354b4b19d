#include "plan/Steps.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::plan {

using namespace analysis;

std::optional<Obstacle> chooseFailures(Draft &draft) {
  Kernel &kernel = draft.kernel;
  Failures &failures = kernel.failures;
  const Nest &nest = draft.nest();
  const Stmt &innermost = *kernel.parallelLoops.back();
  for (const Failure &failure : nest.failures) {
    const Stmt &branch = *failure.branch, &choice = *branch.parent;
    bool isRuledOut = failure.isExcluded || kernel.survey.slice.failures.contains(&branch);
    if (isRuledOut && !offloads(kernel.target)) continue;
    // NDEBUG takes away whatever else an assertion does.
    bool isAmiss =
        choice.isAssertion() &&
        (!(*choice.expr)[0].span.exact || llvm::any_of(nest.accesses, [&](const Access &access) {
          return access.statement == &choice && access.isWrite &&
                 (!access.call || access.base.depth == 0);
        }));
    failures.counter = nest.root().counter->variable;
    if (isAmiss || !branch.span.exact ||
        (!isRuledOut && (!innermost.header.exact || !innermost.body->span.exact ||
                         !draft.context.usage.isNameable(*failures.counter, branch))))
      return Obstacle{"source-form",
                      "a branch that ends the program cannot be taken out of it",
                      {{branch.span, "here"}}};
    if (isRuledOut) {
      failures.dropped.push_back(&branch);
      if (choice.isAssertion()) draft.drop(*choice.expr);
    } else {
      bool isNested = false; // In a loop, if only a `do { } while (0)`.
      for (const Stmt *outer = &branch; outer != &innermost; outer = outer->parent)
        isNested |= outer->isLoop() || outer->form == Stmt::LoopForm::Do;
      failures.caught.emplace_back(&branch, isNested);
    }
  }
  if (failures.caught.empty()) return std::nullopt;
  failures.first = &draft.declare("first_failure");
  failures.isAscending = nest.root().isAscending();
  failures.replay = draft.verdict.replay;
  kernel.levels.front().scoped.push_back({failures.first, patterns::Scoped::Sharing::Reduction,
                                          failures.isAscending ? Operator::Min : Operator::Max});
  return std::nullopt;
}

} // namespace pwadvise::plan
