#include "check/Timing.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::check {
namespace {

using namespace analysis;

/// The task that runs `construct`, unless that is a thread's own.
const Construct *creatorOf(const Construct &construct) {
  return construct.parent ? construct.parent->nearest(Leaf::Task) : nullptr;
}

bool dependsOn(const Construct &later, const Construct &earlier) {
  for (const Section &one : earlier.sections)
    for (const Section &other : later.sections)
      if (one.base == other.base && !(one.clause->has("in") && other.clause->has("in")))
        return true;
  return false;
}

/// Whether what happens from the end of `task` up to `position` makes sure that it has finished
/// before code in `owner` runs there.
bool isAwaited(const Execution &execution, const Construct &task, size_t position,
               const Construct *owner) {
  const Construct *creator = creatorOf(task);
  std::vector<const Construct *> successors = {&task};
  for (const Event &event : llvm::drop_begin(execution.events, task.ended)) {
    if (event.position > position) break;
    const Construct *next = event.construct;
    if (event.kind == Event::Kind::Barrier) return true;
    if (event.kind == Event::Kind::End && next->contains(&task)) {
      if (next->has(Leaf::TaskGroup) || next->threads) return true;
      if (next == creator) creator = &task; // It has no more siblings.
    }
    if (event.kind != Event::Kind::Begin || creatorOf(*next) != creator) continue;
    bool follows =
        llvm::any_of(successors, [&](const Construct *each) { return dependsOn(*next, *each); });
    if (follows) successors.push_back(next);
    bool isWaitedFor = next->has(Leaf::Wait) || next->condition.isFalse();
    if ((follows && (isWaitedFor || next->contains(owner))) ||
        (next->has(Leaf::Wait) && next->sections.empty()))
      return true;
  }
  return false;
}

/// The outermost task around `access` that may still be running for its sake at `position`.
const Construct *runningTask(const Execution &execution, const Access &access, size_t position,
                             const Construct *owner) {
  for (const Construct *task = execution.ownerOf(access)->nearest(Leaf::Task); task;
       task = creatorOf(*task)) {
    if (task->contains(owner)) return nullptr;
    const Construct *creator = creatorOf(*task);
    bool isOutlived = creator && !creator->contains(owner);
    if (task->condition.isFalse() ||
        (isOutlived && isAwaited(execution, *task, creator->end, nullptr)))
      continue;
    return isAwaited(execution, *task, position, owner) ? nullptr : task;
  }
  return nullptr;
}

} // namespace

std::vector<Moment> momentsOfTask(Context &context, const Execution &execution, const Team &team,
                                  const Access &a, const Access &b) {
  std::vector<Moment> moments;
  const Construct *owner = execution.ownerOf(b);
  if (const Construct *task = runningTask(execution, a, execution.positionOf(b), owner);
      task && a.base.depth < task->scope->depth)
    moments.push_back({Moment::Kind::Task, task->around->depth, 1, task});

  // A task from one iteration may still run in the next. If it has a `depend` clause, the
  // iterations are taken to be in order.
  const Construct *task = owner->nearest(Leaf::Task);
  if (!task || !task->sections.empty() || task->condition.isFalse()) return moments;
  for (const Loop *loop = task->around; team.members->contains(loop->parent); loop = loop->parent) {
    if (loop->isScope || !loop->contains(a.loop) || a.base.depth >= loop->depth) continue;
    auto isWait = [&](const Event &event) {
      return loop->contains(event.loop) && event.construct &&
             (event.kind == Event::Kind::Barrier || event.construct->has(Leaf::Wait) ||
              event.construct->has(Leaf::TaskGroup));
    };
    if (llvm::any_of(execution.events, isWait)) break;
    moments.push_back({Moment::Kind::Task, loop->depth - 1,
                       less(context.symbols.twin(loop->turn(), loop->depth), loop->turn()), task});
  }
  return moments;
}

} // namespace pwadvise::check
