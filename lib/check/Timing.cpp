#include "check/Timing.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::check {
namespace {

using namespace analysis;

enum class Schedule { Static, Unstated, Other };

Schedule scheduleOf(const Construct &loop, const Team &team) {
  const Clause *clause = loop.directive->find(team.isOfTeams() ? "dist_schedule" : "schedule");
  if (loop.has(Leaf::Loop) && !loop.directive->isOpenAcc()) return Schedule::Other;
  return !clause ? Schedule::Unstated : clause->has("static") ? Schedule::Static : Schedule::Other;
}

/// What follows the kind in a schedule.
llvm::ArrayRef<std::string> chunkOf(const Construct &loop) {
  const Clause *clause = loop.directive->find("schedule");
  return clause
             ? llvm::ArrayRef(clause->modifiers).drop_while([](auto &word) { return word != ","; })
             : llvm::ArrayRef<std::string>();
}

bool isInLoopOf(const Construct *share, const Access &access) {
  return share && !share->loops.empty() && share->loops.front()->contains(access.loop);
}

} // namespace

Timing::Timing(Context &context, const Execution &execution, const Team &team)
    : context(context), execution(execution), team(team) {
  for (const Event &event : execution.eventsOf(*team.construct))
    if (event.kind == Event::Kind::Barrier && team.isOfThreads() &&
        event.construct->nearest(Leaf::Parallel) == team.construct)
      barriers.push_back(&event);
}

Formula Timing::twin(const Formula &formula, unsigned common) const {
  return context.symbols.twin(formula, common + 1);
}

Moment Timing::acrossIterations(const Construct &loop, const Access &a, const Access &b) const {
  // Lanes keep the order of the text, so only `b` in an earlier iteration can be overtaken.
  const bool areLanes = team.isOfLanes() && loop.has(Leaf::Simd);
  Formula differ = 0, same = 1;
  for (const Loop *each : loop.loops) {
    if (!each->contains(a.loop) || !each->contains(b.loop)) break;
    Formula lead = (*each->index - twin(*each->index)) * (each->isAscending() ? 1 : -1);
    Formula step = each->counter ? Formula(abs(each->counter->step)) : 1;
    Formula apart = !areLanes                   ? !equal(lead, 0)
                    : !loop.value               ? less(0, lead)
                    : each == loop.loops.back() ? less(0, lead) && less(lead, *loop.value * step)
                                                : 0;
    differ = differ || (same && apart);
    same = same && equal(lead, 0);
  }
  return {Moment::Kind::Iterations, loop.scope->depth, areLanes && &a == &b ? 0 : differ, &loop};
}

/// Two loops that are alike and have a static schedule give each thread the same iterations.
void Timing::addPhase(std::vector<Moment> &moments, Moment moment, const Access &a,
                      const Access &b) const {
  const Construct *one = team.shareAround(execution.ownerOf(a)),
                  *other = team.shareAround(execution.ownerOf(b));
  if (isInLoopOf(one, a) && isInLoopOf(other, b) && one->loops.size() == other->loops.size() &&
      chunkOf(*one) == chunkOf(*other)) {
    Formula areAlike = 1, isSameTurn = 1;
    for (auto [first, second] : llvm::zip(one->loops, other->loops)) {
      areAlike =
          areAlike && (first->counter && second->counter && first->turns() == second->turns());
      isSameTurn = isSameTurn && equal(first->turn(), twin(second->turn(), moment.common));
    }
    Schedule schedule = std::max(scheduleOf(*one, team), scheduleOf(*other, team));
    if (areAlike.isTrue() && schedule != Schedule::Other) {
      moments.emplace_back(moment).when = moment.when && !isSameTurn;
      moment.needsOtherSchedule = true;
      if (schedule == Schedule::Static) return;
    }
  }
  moments.push_back(moment);
}

std::vector<Moment> Timing::momentsOf(const Access &a, const Access &b) const {
  const Construct *one = team.shareAround(execution.ownerOf(a)),
                  *other = team.shareAround(execution.ownerOf(b));
  // Each member evaluates the header of a loop, and combines its results.
  auto isDivided = [&](const Access &access) {
    return one->directive->isOnLoop()
               ? isInLoopOf(one, access)
               : access.kind != Access::Kind::Combined || execution.ownerOf(access) != one;
  };
  const bool isOneShare = one && one == other && isDivided(a) && isDivided(b);
  std::vector<Moment> moments;
  if (isOneShare && one->directive->isOnLoop()) {
    if (isAssertedParallel(*one)) moments.push_back(acrossIterations(*one, a, b));
  } else if (isOneShare && one->has(Leaf::Sections) &&
             execution.ownerOf(a)->nearest(Leaf::Section) !=
                 execution.ownerOf(b)->nearest(Leaf::Section)) {
    moments.push_back(
        {Moment::Kind::Sections, std::max(one->around->depth, team.members->depth), 1, one});
  }
  if (team.isOfLanes()) return moments;

  const size_t first = execution.positionOf(a), second = execution.positionOf(b);
  auto hasBarrier = [&](const Loop *within, size_t from, size_t to) {
    return llvm::any_of(barriers, [&](const Event *barrier) {
      return from < barrier->position && barrier->position <= to && within->contains(barrier->loop);
    });
  };
  // The loops that all members run, from the innermost that holds both.
  std::vector<const Loop *> repeated;
  const Loop *outermost = isOneShare && team.members->contains(one->around) ? one->around
                          : isOneShare                                      ? team.members
                                                                            : a.loop;
  for (const Loop *loop = outermost; loop != team.members; loop = loop->parent)
    if (!loop->isScope && loop->contains(b.loop)) repeated.push_back(loop);

  auto paced =
      llvm::find_if(repeated, [&](const Loop *loop) { return hasBarrier(loop, 0, SIZE_MAX); });
  Formula isAnotherTime = isOneShare ? 0 : 1;
  for (const Loop *loop : llvm::make_range(repeated.begin(), paced))
    isAnotherTime = isAnotherTime || !equal(*loop->index, twin(*loop->index));
  if (!hasBarrier(team.members, first, second) && !isAnotherTime.isFalse() &&
      !(isOneShare && hasBarrier(team.members, one->end - 1, one->end)))
    addPhase(moments,
             {Moment::Kind::Phase, (paced == repeated.end() ? team.members : *paced)->depth,
              isAnotherTime, nullptr, one == other && !isOneShare ? nullptr : one},
             a, b);

  for (const Loop *loop : llvm::make_range(paced, repeated.end()))
    if (!hasBarrier(loop, second, SIZE_MAX) && !hasBarrier(loop, 0, first))
      addPhase(moments,
               {Moment::Kind::Phase, loop->depth - 1,
                equal(loop->turn(), twin(loop->turn(), loop->depth - 1) + 1), nullptr, other},
               a, b);
  return moments;
}

} // namespace pwadvise::check
