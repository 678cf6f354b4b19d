#include "check/Replay.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::check {
namespace {

using namespace analysis;

/// Beyond this many, each loop is gone through once.
constexpr size_t MostPasses = 400;

bool usesUnifiedMemory(const Program &program) {
  return llvm::any_of(program.directives, [](const Directive &directive) {
    return directive.has(Leaf::Requires) && directive.find("unified_shared_memory");
  });
}

} // namespace

Traffic trafficOf(Context &context, const Execution &execution, bool isWholeProgram) {
  if (usesUnifiedMemory(context.program) ||
      llvm::none_of(execution.constructs,
                    [](const Construct &construct) { return construct.directive->movesData(); }))
    return {isWholeProgram};
  return Replay(context, execution, isWholeProgram).run();
}

Cause causeOf(const StaleRead &stale) {
  const Staleness &staleness = stale.staleness;
  if (!staleness.write) return stale.kernel ? Cause::NotCopiedIn : Cause::Overwritten;
  if (stale.kernel || staleness.wasCopiedBack || staleness.undone || !stale.isAfterStay)
    return Cause::NotUpdated;
  return staleness.stay->closed->transfer.copiesOut ? Cause::PartialReturn : Cause::NotCopiedBack;
}

Replay::Replay(Context &context, const Execution &execution, bool isWholeProgram)
    : context(context), execution(execution), sizes(context, execution.nest),
      traffic{isWholeProgram} {
  for (const Construct &construct : execution.constructs)
    for (const Loop *loop = construct.around; construct.directive->movesData() && loop;
         loop = loop->parent)
      if (!loop->isScope && !loop->isStretch) unrolled.insert(loop);
  hasHiddenDirectives = llvm::any_of(context.program.directives, [&](const Directive &directive) {
    const Function *function = directive.statement ? directive.statement->function : nullptr;
    return directive.movesData() && function->hasIndirectCallers && !function->isUnusedTemplate &&
           std::ranges::find(execution.constructs, &directive, &Construct::directive) ==
               execution.constructs.end();
  });
}

Traffic Replay::run() && {
  std::vector<Happening> happenings;
  auto event = execution.events.begin();
  for (size_t at = 0; at <= execution.nest.accesses.size(); ++at) {
    for (; event != execution.events.end() && event->position == at; ++event)
      happenings.push_back({nullptr, &*event});
    if (at < execution.nest.accesses.size()) happenings.push_back({&execution.nest.accesses[at]});
  }
  run(happenings, nullptr);
  finish();
  return std::move(traffic);
}

void Replay::run(llvm::ArrayRef<Happening> happenings, const Loop *within) {
  while (!happenings.empty()) {
    const Happening &next = happenings.front();
    const Loop *outermost = nullptr;
    for (const Loop *loop = next.loop(); loop != within; loop = loop->parent)
      if (unrolled.contains(loop)) outermost = loop;
    size_t size = 1;
    if (outermost) {
      size = happenings.take_while([&](auto &each) { return outermost->contains(each.loop()); })
                 .size();
      runLoop(happenings.take_front(size), *outermost);
    } else if (next.access) {
      touch(*next.access);
    } else {
      handle(*next.event);
    }
    happenings = happenings.drop_front(size);
  }
}

/// The values of the loop's index. Their number is even if that of its iterations is, or is not
/// known and pointers are swapped.
std::vector<Formula> Replay::passesOf(const Loop &loop, llvm::ArrayRef<Happening> happenings) {
  const bool swaps = llvm::any_of(happenings, [](const Happening &each) {
    return each.event && each.event->kind == Event::Kind::Exchange;
  });
  Formula turns = loop.counter && !loop.mayStopEarly
                      ? now(loop.turns())
                      : context.symbols.fresh(Symbol::Kind::Entry, &longType(), 0);
  int64_t count = swaps ? 4 : 3;
  if (!sizes.assume(lessEqual(count, turns)))
    while (count > 0 && !sizes.assume(lessEqual(count, turns))) --count;
  else if (swaps && sizes.numberOf(turns).value_or(0) % 2 == 1)
    count = 3;
  if (passes > MostPasses) count = std::min<int64_t>(count, 1);
  std::vector<Formula> indices = {0, 1, 2, 3};
  indices.erase(indices.begin() + count, indices.end());
  if (count > 0) indices.back() = turns - 1;

  // As in `if (t % 100 == 0)`.
  const std::vector<Formula> range = conjunctsOf(loop.range);
  auto picksIterations = [&](const Formula &test) {
    return test.mentions(*loop.index) && !llvm::is_contained(range, test) &&
           !test.mentions(
               [&](const Symbol &each) { return isInner(each) && each.depth > loop.depth; });
  };
  if (count == (swaps ? 4 : 3) && active.front() == &loop &&
      llvm::any_of(happenings, [&](const Happening &each) {
        return llvm::any_of(conjunctsOf(each.domain()), picksIterations);
      })) {
    const Formula middle = context.symbols.fresh(Symbol::Kind::Entry, &longType(), 0);
    if (sizes.assume(between(2, middle, turns - 2))) indices = {0, 1, middle, turns - 1};
  }
  if (loop.counter)
    for (Formula &index : indices) index = now(loop.counter->first) + index * loop.counter->step;
  return indices;
}

void Replay::runLoop(llvm::ArrayRef<Happening> happenings, const Loop &loop) {
  context.solver.renewBudget();
  if (!sizes.isPossible(now(loop.reached))) return;
  if (passes > MostPasses && !std::exchange(hasLostTrack, true))
    traffic.gaps.push_back({loop.stmt->keyword, "too many loops hold directives"});
  active.push_back(&loop);
  for (const Formula &index : passesOf(loop, happenings)) {
    ++passes;
    std::erase_if(values, [&](const auto &each) { return each.first->depth >= loop.depth; });
    values[loop.index] = index;
    run(happenings, &loop);
  }
  active.pop_back();
  std::erase_if(values, [&](const auto &each) { return each.first->depth >= loop.depth; });
  std::erase_if(lastCopied,
                [&](const auto &each) { return loop.contains(each.first->construct->around); });
}

Formula Replay::now(const Formula &formula) {
  const unsigned depth = active.empty() ? 1 : active.back()->depth;
  return formula.substitute([&](const Symbol &symbol) -> std::optional<Formula> {
    if (!isInner(symbol) || symbol.depth > depth) return std::nullopt;
    if (auto known = values.find(&symbol); known != values.end()) return known->second;
    if (!isVarying(symbol)) return std::nullopt;
    return values[&symbol] = context.symbols.fresh(Symbol::Kind::Entry, symbol.type, 0);
  });
}

Box Replay::now(Box box) {
  for (Side &side : box)
    for (std::optional<Formula> *end : {&side.first, &side.last, &side.extent})
      if (*end) *end = now(**end);
  return box;
}

std::vector<Step> Replay::now(std::vector<Step> path) {
  for (Step &step : path) {
    step.index = now(step.index);
    if (step.extent) step.extent = now(*step.extent);
  }
  return path;
}

Replay::Array &Replay::arrayOf(const Base &base) {
  Array *&array = names[base];
  if (array) return *array;
  array = &arrays.emplace_back(Array{.isLost = execution.scattered.contains(base)});
  if (base.object && isOnDevice(context.program, *base.object))
    assumeResident(*array, base, INT32_MAX / 2);
  return *array;
}

void Replay::handle(const Event &event) {
  auto finishPending = [&] {
    for (Array &array : arrays) array.pending.clear();
  };
  const Construct *construct = event.construct;
  switch (event.kind) {
  case Event::Kind::Begin:
    if (construct->has(Leaf::Wait) || construct->directive->find("wait")) finishPending();
    return begin(*construct);
  case Event::Kind::End:
    if (!construct->kernel() && (construct->threads || construct->has(Leaf::TaskGroup)))
      finishPending();
    return end(*construct);
  case Event::Kind::Barrier:
  case Event::Kind::Wait:
    if (!construct || !construct->kernel()) finishPending();
    return;
  case Event::Kind::Exchange: {
    if (construct && construct->kernel()) return;
    if (!sizes.assume(now(event.reached))) return;
    Array &one = arrayOf(event.base), &other = arrayOf(event.other);
    for (Stay *stay : llvm::concat<Stay *>(one.stays, other.stays)) stay->isExchanged = true;
    return std::swap(names[event.base], names[event.other]);
  }
  case Event::Kind::Query:
    if (const Array &array = arrayOf(event.base);
        event.answer && !array.isLost && (traffic.isWholeProgram || !array.stays.empty()))
      sizes.assume(now(event.reached &&
                       (array.stays.empty() ? equal(*event.answer, 0) : less(0, *event.answer))));
    return;
  case Event::Kind::Unseen:
  case Event::Kind::Lost: return loseTrack(event);
  default: return;
  }
}

void Replay::loseTrack(const Event &event) {
  if (!sizes.isPossible(now(event.reached))) return;
  const bool isOnDevice = event.construct && event.construct->kernel();
  const bool isTotal = event.kind == Event::Kind::Lost || hasHiddenDirectives;
  hasMetUnseenCode |= !isOnDevice;
  if (isTotal && !isOnDevice && !std::exchange(hasLostTrack, true))
    traffic.gaps.push_back({event.span, event.reason});
  for (Array &array : arrays) {
    for (Stay *stay : array.stays) stay->isObscure = true;
    for (Staleness &stale : llvm::concat<Staleness>(array.staleOnDevice, array.staleOnHost))
      stale.isCertain = false;
    if (isTotal || isOnDevice) array.staleOnDevice.clear();
    if (isTotal && !isOnDevice) array.staleOnHost.clear(), array.pending.clear();
    array.isLost |= isTotal && !isOnDevice && !array.stays.empty();
  }
}

void Replay::finish() {
  for (auto [base, array] : names) {
    if (array->isLost) continue;
    const bool outlives =
        base.depth == 0 && !base.isUnknown() && (base.pointer || !base.object->isLocal());
    for (Stay *stay : array->stays) {
      stay->isObscure |= !traffic.isWholeProgram;
      if (stay->opened && !hasLostTrack && (traffic.isWholeProgram || (base.object && !outlives)))
        traffic.unpaired.push_back({Unpaired::Kind::NeverLeaves, stay->opened});
    }
    // What was copied in and then changed is hardly scratch space.
    for (const Staleness &stale : array->staleOnHost)
      if (!traffic.isWholeProgram && outlives && stale.write && !stale.isReported &&
          stale.stay->closed &&
          (stale.stay->closed->transfer.copiesOut || stale.wasCopiedBack || stale.skipped ||
           (stale.stay->opened && stale.stay->opened->transfer.copiesIn)))
        traffic.staleReads.push_back({nullptr, nullptr, stale, false});
  }
}

} // namespace pwadvise::check
