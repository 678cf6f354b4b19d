// perf-no-teams: a kernel with a long loop has one team, and so uses one of the GPU's processors.

#include "check/Advice.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::check {

using namespace analysis;

void checkTeams(const Subject &subject, const Construct &construct) {
  const Directive &directive = *construct.directive;
  if (!construct.has(Leaf::Target) || directive.isOpenAcc()) return;
  const Construct *shared = nullptr;
  bool needsOneTeam = false;
  for (const Event &event : subject.execution.eventsOf(construct)) {
    const Construct &inner = *event.construct;
    if (inner.teams) return;
    if (!shared && !inner.loops.empty()) shared = &inner;
    needsOneTeam |= event.kind != Event::Kind::Begin && event.kind != Event::Kind::End;
    needsOneTeam |=
        !inner.device && !inner.threads && !inner.has(Leaf::Atomic) && !inner.has(Leaf::Simd);
  }
  auto isLong = [&](const Loop &loop) {
    return construct.device->contains(&loop) && loop.counter &&
           !isShorterThan(subject.context, subject.execution.nest, loop, 1024);
  };
  const Stmt *lone = loneLoopOf(directive);
  if (shared ? llvm::none_of(shared->loops, [&](const Loop *loop) { return isLong(*loop); })
             : llvm::none_of(subject.execution.nest.loops, isLong))
    return;
  // A loop that is sequential is on the device to be near its data.
  if (!shared) {
    auto needed = lone ? Advice(subject.context, *lone).onAll(*lone) : std::nullopt;
    if (!needed || !needed->scans.empty()) return;
  }

  Diagnostic &defect =
      subject.report("perf-no-teams", /*isCertain=*/false, directive.words,
                     shared ? "this kernel has no 'teams', so it uses one of the GPU's processors"
                            : "this kernel has no 'teams' or 'parallel', so one thread runs it");
  if (!shared || !shared->threads || !shared->has(Leaf::For) || needsOneTeam ||
      subject.execution.asksForThreadNumber || !lone || shared->directive->statement != lone)
    return;
  const Directive &loop = *shared->directive;
  auto suitsTeams = [](const Clause &clause) {
    return !llvm::is_contained({"ordered", "linear", "lastprivate", "copyin"}, clause.name) &&
           !clause.has("inscan");
  };
  if (!llvm::all_of(loop.clauses, suitsTeams)) return;
  const std::string name =
      (loop.offloads() ? "target teams distribute " + loop.name.substr(loop.name.find(' ') + 1)
                       : "teams distribute " + loop.name);
  Mending().replace(loop.words, name).offer(defect, "make it " + quote(name));
}

} // namespace pwadvise::check
