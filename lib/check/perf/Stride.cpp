// perf-stride: neighbouring threads of a GPU touch elements that are far apart.

#include "analysis/Extremes.h"
#include "check/Nesting.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::check {

using namespace analysis;

namespace {

/// How far the place of `access` moves from one iteration of `loop` to the next.
enum class Stride { None, Unit, Long };

Stride strideOf(const Access &access, const Loop &loop) {
  constexpr int64_t Near = 16;
  Stride stride = Stride::None;
  for (const Step &step : access.path) {
    if (stride != Stride::None && !step.field &&
        !(step.extent && today(less(*step.extent, Near)).isTrue()))
      return Stride::Long;
    if (!step.index.mentions(*loop.index)) continue;
    std::optional<Integer> moved =
        today(step.index.substitute(*loop.index, *loop.index + Formula(1)) - step.index).constant();
    if (!moved && !isAffineIn(step.index, isInner) && stridesOf(step.index).empty())
      return Stride::None;
    if (!moved || abs(*moved) >= Near) return Stride::Long;
    stride = Stride::Unit;
  }
  return stride;
}

} // namespace

void checkStride(const Subject &subject, const Construct &construct) {
  const Execution &execution = subject.execution;
  const bool isByTeamsOnly = construct.directive->leaves.back() == Leaf::Distribute;
  if (!construct.kernel() || !isAssertedParallel(construct) || isByTeamsOnly ||
      llvm::any_of(execution.eventsOf(construct), [&](const Event &event) {
        return event.construct != &construct && isAssertedParallel(*event.construct);
      }))
    return;

  // Only another loop that could take its place is a way out.
  const Loop &across = *construct.loops.back();
  std::vector<const Loop *> others;
  for (const Construct *outer = &construct; outer; outer = outer->parent)
    if (isAssertedParallel(*outer))
      llvm::copy_if(outer->loops, std::back_inserter(others),
                    [&](const Loop *loop) { return loop != &across; });
  if (collapsibleLoopOf(subject, construct)) return;

  auto countOf = [&](const Loop &loop, Stride stride) {
    return llvm::count_if(execution.accessesOf(construct), [&](const Access &access) {
      return access.base.depth < construct.scope->depth && strideOf(access, loop) == stride;
    });
  };
  const auto strided = countOf(across, Stride::Long);
  auto better = llvm::find_if(others, [&](const Loop *loop) {
    return loop->counter && loop->counter->variable && 2 * countOf(*loop, Stride::Long) < strided &&
           countOf(*loop, Stride::Unit) > countOf(across, Stride::Unit) &&
           !isShorterThan(subject.context, execution.nest, *loop, 32);
  });
  if (better == others.end() || !across.counter || !across.counter->variable) return;

  const Access &example =
      *llvm::find_if(execution.accessesOf(construct), [&](const Access &access) {
        return strideOf(access, across) == Stride::Long;
      });
  Diagnostic &defect =
      subject.report("perf-stride", /*isCertain=*/false, construct.directive->words,
                     "neighbouring threads differ in " + quote(across.counter->variable->name) +
                         ", so they touch elements of " + nameOf(example) + " that are far apart");
  addNotes(defect.notes, example);
  defect.notes.push_back(
      {(*better)->stmt->keyword, "this loop follows memory; make it the innermost"});
}

} // namespace pwadvise::check
