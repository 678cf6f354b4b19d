// perf-collapse: only the outer loop of a parallel nest is shared out, where that is too little.

#include "check/Nesting.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::check {

using namespace analysis;

void checkCollapse(const Subject &subject, const Construct &construct) {
  const Directive &directive = *construct.directive;
  if (construct.loops.empty() || directive.find("ordered") || directive.find("tile") ||
      directive.find("linear") || directive.leaves.front() == Leaf::Simd)
    return;
  // A host's few cores are served as well by whole rows, which it can vectorise.
  constexpr int64_t FewCores = 8;
  const Construct *kernel = construct.kernel();
  if (kernel ? kernel->has(Leaf::Kernels)
             : construct.loops.size() > 1 || !isShorterThan(subject.context, subject.execution.nest,
                                                            *construct.loops.front(), FewCores))
    return;
  for (const Construct *outer = construct.parent; outer; outer = outer->parent)
    if (isAssertedParallel(*outer)) return;
  const Loop *inner = collapsibleLoopOf(subject, construct);
  if (!inner) return;

  Diagnostic &defect = subject.report("perf-collapse", /*isCertain=*/false, directive.words,
                                      "the loop over " + quote(inner->counter->variable->name) +
                                          " is parallel too, but each thread runs all of it");
  defect.notes.push_back({inner->stmt->keyword, "this is the loop"});
  // GCC multiplies the counts of an OpenACC nest even if both are negative.
  const Nest &nest = subject.execution.nest;
  Formula areNegative = less(inner->turns(), 0) && less(construct.loops.back()->turns(), 0);
  if (directive.isOpenAcc() && !subject.context.solver.isImpossible(today(
                                   areNegative && knownAbout(subject.context, nest, areNegative))))
    return;
  const std::string clause = "collapse(" + std::to_string(construct.loops.size() + 1) + ")";
  const Clause *known = directive.find("collapse");
  (known ? Mending().replace(known->span, clause) : Mending().add(directive, clause))
      .offer(defect, "add " + quote(clause));
}

} // namespace pwadvise::check
