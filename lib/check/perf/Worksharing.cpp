// perf-no-worksharing: every thread of a region runs the whole of its loop.

#include "check/Advice.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::check {

using namespace analysis;

void checkWorksharing(const Subject &subject, const Construct &construct) {
  const Execution &execution = subject.execution;
  const Directive &directive = *construct.directive;
  const Loop *members = construct.threads ? construct.threads : construct.teams;
  if (!members || execution.asksForThreadNumber) return;
  for (const Event &event : execution.eventsOf(construct)) {
    const Construct &inner = *event.construct;
    const bool mayDivide = event.kind != Event::Kind::Begin && event.kind != Event::Kind::End;
    if (mayDivide || (&inner != &construct && !inner.has(Leaf::Simd)) ||
        (inner.directive->isOnLoop() && inner.directive->leaves.front() != Leaf::Simd) ||
        inner.has(Leaf::Sections) || inner.has(Leaf::Masked))
      return;
  }
  auto loop = llvm::find_if(execution.nest.loops, [&](const Loop &each) {
    return members->contains(&each) && !each.isScope && directive.statement->contains(each.stmt);
  });
  if (loop == execution.nest.loops.end() ||
      today(members->range.substitute(*members->index, 1)).isFalse())
    return;

  if (llvm::any_of(execution.accessesOf(construct), [](const Access &access) {
        const Variable *variable = access.base.variable();
        return variable && variable->storage == Variable::Storage::ThreadLocal;
      }))
    return;

  const Team team{&construct, members};
  Diagnostic &defect = subject.report("perf-no-worksharing", /*isCertain=*/false, directive.words,
                                      "nothing divides the work, so each of the " + team.name() +
                                          " runs the whole loop");
  defect.notes.push_back({loop->stmt->keyword, "this is the loop"});
  if (loop->stmt != loneLoopOf(directive) || !loop->stmt->hasPlainHeader || !loop->counter ||
      !loop->counter->variable || loop->counter->test == Operator::And ||
      loop->counter->test == Operator::NotEqual ||
      (directive.statement != loop->stmt && !loop->stmt->directives.empty()) ||
      directive.statement->directives.back() != &directive)
    return;
  std::optional<patterns::Parallelism> needed =
      Advice(subject.context, *loop->stmt).onAll(*loop->stmt);
  if (!needed || !needed->arrayReductions.empty() || !needed->selections.empty() ||
      !needed->sameStores.empty() || !needed->scatters.empty() || !needed->scans.empty())
    return;
  const std::string words = directive.isOpenAcc() ? "loop"
                            : construct.threads   ? "for"
                                                  : "distribute parallel for";
  Mending mending;
  if (directive.statement == loop->stmt)
    mending.replace(directive.words, directive.name + " " + words);
  else
    mending.precede(*loop->stmt, {(directive.isOpenAcc() ? "acc " : "omp ") + words});
  for (const patterns::Scoped &scoped : needed->scoped) {
    using Sharing = patterns::Scoped::Sharing;
    const Variable &variable = *scoped.variable;
    const bool isReduced = scoped.sharing == Sharing::Reduction;
    if (!isReduced && scoped.sharing != Sharing::Private) return;
    if (&variable == loop->counter->variable ||
        directive.listing(variable, {isReduced ? "reduction" : "private"}).first)
      continue;
    if (directive.listing(variable, {"private", "firstprivate", "reduction"}).first) return;
    mending.unshare(directive, variable)
        .add(directive, (isReduced ? "reduction(" + reductionName(scoped.op) + ": " : "private(") +
                            variable.name + ")");
  }
  mending.offer(defect, "share the loop out with " + quote(words));
}

} // namespace pwadvise::check
