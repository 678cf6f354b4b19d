// Shares out the loops inside an iteration: among a team's threads, or a core's lanes.

#include "plan/Cost.h"
#include "plan/Tuner.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::plan {
namespace {

using namespace analysis;
using patterns::Chain;
using patterns::Scoped;
using Sharing = Scoped::Sharing;

/// With fewer iterations than this, a thread for each leaves a device mostly idle.
constexpr double NarrowBand = 32768;
/// One thread takes about as long over so many as a launch does.
constexpr double TurnsWorthLaunch = 200;
constexpr int64_t MostReducingTeams = 16384;
/// Each part of each total takes a warp's worth of words, of which a team has room for this many.
constexpr int64_t MostParts = 32, MostPartialSums = 128;
constexpr int64_t LanesOfRow = 4, ShortRowsInChunk = 64;

/// Clang's `min` and `max` would lose an infinity.
bool canBeClause(Operator op, const Type &type, Target target) {
  return (type.isIntegral() || type.isFloating()) && !type.isEnum && type.bytes >= 4 &&
         (target == Target::Cuda || !type.isFloating() ||
          (op != Operator::Min && op != Operator::Max));
}

bool addClauseFor(const Draft &draft, const Scoped &own, Level &level) {
  const Variable &variable = *own.variable;
  bool isRootsTotal = llvm::any_of(draft.kernel.levels.front().scoped, [&](const Scoped &outer) {
    return outer.variable == &variable && outer.sharing == Sharing::Reduction && outer.op == own.op;
  });
  level.scoped.push_back(own);
  if (own.sharing == Sharing::Private) return isOwnedByIteration(draft, variable);
  return own.sharing == Sharing::Reduction &&
         canBeClause(own.op, *variable.type, draft.kernel.target) &&
         (isRootsTotal || isOwnedByIteration(draft, variable));
}

/// An update of an element must be atomic already, or be one of an accumulator.
bool addClauseFor(const Draft &draft, const patterns::Update &update, Level &level) {
  if (llvm::is_contained(draft.kernel.atomicUpdates, update.statement)) return true;
  for (const Accumulator &each : draft.kernel.accumulators) {
    if (!llvm::is_contained(each.places, update.places.front())) continue;
    auto known = std::ranges::find(level.scoped, each.variable, &Scoped::variable);
    if (known != level.scoped.end()) return known->op == update.op;
    level.scoped.push_back({each.variable, Sharing::Reduction, update.op});
    return each.loop->contains(level.loop) &&
           canBeClause(update.op, update.type(), draft.kernel.target);
  }
  return false;
}

/// Whether threads that share `loop` would touch neighbouring elements, where those that share the
/// band would not.
bool isBetterAlong(const Draft &draft, const Loop &loop) {
  const Loop &last = *bandOf(draft).back();
  int gain = 0;
  for (const Access &access : draft.nest().accesses) {
    if (!loop.contains(access.loop)) continue;
    auto isScattered = [&](const Loop &by) { return access.follows(by) && !runsAlong(access, by); };
    gain += isScattered(last) - isScattered(loop);
  }
  return gain > 0;
}

/// Adds a level for the outermost loops inside `outer` that can have one. Fails if that would leave
/// a long loop to one thread.
bool findLevels(const Draft &draft, const Loop &outer, std::vector<Level> &levels) {
  Chain own = loopsIn(draft, outer);
  for (const Loop &loop : draft.nest().loops) {
    if (loop.parent != &outer || (!isLong(draft, loop) && !holdsLongLoop(draft, loop))) continue;
    if (!llvm::is_contained(own, &loop)) return false;
    std::optional<Level> level =
        isLong(draft, loop) && hasSetRange(loop) ? innerLevelFor(draft, loop) : std::nullopt;
    if (level)
      levels.push_back(*level);
    else if (!holdsLongLoop(draft, loop) || !findLevels(draft, loop, levels))
      return false;
  }
  return true;
}

bool canShare(const Draft &draft, const std::vector<Level> &levels) {
  return draft.kernel.target != Target::Cuda || groupFor(draft, levels);
}

/// The one loop in the body of a band of one, if what comes before it only sets temporaries.
const Loop *loopAfterPrologue(const Draft &draft) {
  const Nest &nest = draft.nest();
  Chain loops = loopsIn(draft, nest.root());
  if (draft.kernel.levels.front().collapsed > 1 || loops.size() != 1) return nullptr;
  const Stmt &inner = *loops.front()->stmt, &body = *nest.root().stmt->body;
  bool isRepeatable = llvm::all_of(nest.accesses, [&](const Access &access) {
    return !access.isWrite || access.statement == nest.root().stmt ||
           access.statement->span.begin >= inner.span.begin || access.base.depth > 0 ||
           (access.base.object && isOwnedByIteration(draft, *access.base.object));
  });
  auto hidesCounter = [&](const Variable *own) {
    return body.contains(own->declaration) && own->name == nest.root().counter->variable->name;
  };
  return isRepeatable && (&inner == &body || inner.parent == &body) && canEditBody(inner) &&
                 llvm::none_of(draft.kernel.accumulators, std::mem_fn(&Accumulator::isWritten)) &&
                 llvm::none_of(nest.declared, hidesCounter)
             ? loops.front()
             : nullptr;
}

bool hasCalls(const Stmt &stmt) {
  bool found = false;
  forEachExpr(stmt, [&](const Expr &expr) { found |= expr.is(Expr::Kind::Call); });
  return found;
}

/// Clang gives the lanes of a `simd` loop one copy of whatever it keeps in memory: an array or a
/// struct, or a variable whose address is taken.
bool fitsRegisters(const Draft &draft, const Loop &loop, const Level &level) {
  return llvm::none_of(draft.nest().accesses, [&](const Access &access) {
    const Variable *own = access.base.object;
    return own && loop.contains(access.loop) &&
           (access.base.depth >= loop.depth ||
            std::ranges::count(level.scoped, own, &Scoped::variable) > 0) &&
           (!access.base.isScalarVariable() || draft.context.usage.escapes(*own));
  });
}

} // namespace

bool isOwnedByIteration(const Draft &draft, const Variable &variable) {
  const Scoped *outer = draft.verdict.parallelism.find(variable);
  return outer ? outer->sharing == Sharing::Private
               : draft.kernel.loop().contains(variable.declaration) && !variable.type->isReference;
}

bool isNarrow(const Draft &draft) {
  Estimate width = 1;
  for (const Loop *loop : bandOf(draft))
    width = width * estimateOf(draft.context, draft.nest(), loop->turns(), NarrowBand);
  return typical(draft.context, width) <= NarrowBand;
}

bool hasSetRange(const Loop &loop) { return loop.counter && !loop.range.mentions(isVarying); }

std::optional<Level> innerLevelFor(const Draft &draft, const Loop &loop) {
  const Kernel &kernel = draft.kernel;
  if (!loop.counter || checkHeader(loop, kernel.target) || isMiscounted(loop, kernel.target))
    return std::nullopt;
  // GCC gives each lane a copy of an array that belongs to the iteration.
  auto isUnfit = [&](const auto &group) {
    const Base &base = group.first;
    bool isTemporary = base.depth > 0 || (base.object && isOwnedByIteration(draft, *base.object));
    return isOpenAcc(kernel.target) && isTemporary && !base.isScalarVariable();
  };
  if (llvm::any_of(sharedAccessesIn(draft.nest(), loop), isUnfit)) return std::nullopt;
  OrObstacle<patterns::Parallelism> own =
      parallelismOf(draft.context, draft.nest(), loop, draft.options);
  if (!own || !isGuarded(draft, *own) || !own->selections.empty() || !own->sameStores.empty() ||
      !own->scatters.empty() || !own->scans.empty())
    return std::nullopt;
  Level level{loop.stmt};
  for (const Scoped &scoped : own->scoped)
    if (!addClauseFor(draft, scoped, level)) return std::nullopt;
  for (const patterns::ArrayReduction &reduction : own->arrayReductions)
    for (const patterns::Update &update : reduction.updates)
      if (!addClauseFor(draft, update, level)) return std::nullopt;
  return level;
}

void addHelpers(Draft &draft, const std::vector<Level> &levels) {
  Kernel &kernel = draft.kernel;
  if (kernel.target == Target::Cuda) kernel.group = groupFor(draft, levels);
  for (const Level &level : levels) kernel.parallelLoops.push_back(level.loop);
  llvm::append_range(kernel.levels, levels);
  kernel.launch = {reduces(kernel) ? MostReducingTeams : 0, draft.tuning->helpers};
}

std::vector<Level> levelsInsidePoints(Draft &draft) {
  const Kernel &kernel = draft.kernel;
  const patterns::Wavefront &wavefront = *draft.verdict.wavefront;
  if (!offloads(kernel.target) || kernel.target == Target::AccKernels || !beginTuning(draft) ||
      draft.tuning->helpers == 0 || wavefront.front.size() != 2 || wavefront.front.front() < 1 ||
      !sharesOnlyTotals(draft) || reduces(kernel))
    return {};
  std::vector<Level> levels;
  auto repaysLaunch = [&](const Level &level) {
    const Formula turns = draft.nest().find(*level.loop)->turns();
    return typical(draft.context, estimateOf(draft.context, draft.nest(), turns, 0)) >=
           TurnsWorthLaunch;
  };
  if (!findLevels(draft, *wavefront.band.axes.back().loop, levels) ||
      llvm::none_of(levels, repaysLaunch) || !canShare(draft, levels))
    return {};
  return levels;
}

bool shareInnerLoops(Draft &draft) {
  std::vector<Level> levels;
  auto isBetter = [&](const Level &level) {
    return isBetterAlong(draft, *draft.nest().find(*level.loop));
  };
  if (!findLevels(draft, *bandOf(draft).back(), levels) || levels.empty() ||
      !(isNarrow(draft) || llvm::all_of(levels, isBetter)) || !canShare(draft, levels))
    return false;
  addHelpers(draft, levels);
  return true;
}

bool spreadThinly(Draft &draft) {
  if (isOpenAcc(draft.kernel.target) || reduces(draft.kernel) || !isNarrow(draft) ||
      !holdsLongLoop(draft, *bandOf(draft).back()))
    return false;
  Launch &launch = draft.kernel.launch;
  launch.threads = draft.tuning->thinThreads;
  if (draft.kernel.target == Target::Cuda) return true;
  // Should the band be wide after all, the runtime's own number of teams would not fill the device.
  const Loop &root = draft.nest().root();
  if (bandOf(draft).size() == 1 && !root.turns().mentions(isInner) &&
      !isCompileTime(root.turns())) {
    draft.require(root.runs());
    launch.teams = quotient(draft.hoisted(root.turns(), "turn_count"), launch.threads) + 1;
  }
  return true;
}

bool mapToParts(Draft &draft) {
  const Nest &nest = draft.nest();
  const Loop *inner = loopAfterPrologue(draft);
  if (!inner || reduces(draft.kernel) || !isNarrow(draft) || !hasSetRange(*inner) ||
      !isLong(draft, *inner) || !isRectangular(*inner) || inner->reached != nest.root().domain())
    return false;
  std::optional<Level> level = innerLevelFor(draft, *inner);
  // Along a row of memory, a whole team does better on one iteration.
  auto isUnfit = [&](const Access &access) {
    bool isTemporary = access.base.depth >= inner->depth || access.base.isScalarVariable();
    return inner->contains(access.loop) && !isTemporary &&
           (access.isWrite || (runsAlong(access, *inner) && access.follows(nest.root())));
  };
  if (!level || llvm::any_of(nest.accesses, isUnfit) || inner->counter->variable->type->isEnum)
    return false;
  std::erase_if(level->scoped, [](const Scoped &own) { return own.sharing != Sharing::Reduction; });
  auto isSum = [](const Scoped &own) { return own.op == Operator::Add; };
  int64_t parts = MostParts;
  while (parts * std::ssize(level->scoped) > MostPartialSums) parts /= 2;
  if (level->scoped.empty() || parts < MostParts / 2 || !llvm::all_of(level->scoped, isSum))
    return false;
  const Counter &counter = *inner->counter;
  const bool countsInInt = counter.variable->type->isSigned && counter.variable->type->bytes == 4 &&
                           counter.step > 0 && counter.first.constant() >= Integer(0);
  startMapping(draft, Parts{parts, takeHeader(draft, *inner), level->scoped, countsInInt}, true);
  draft.kernel.parallelLoops.push_back(inner->stmt);
  draft.kernel.launch.threads = parts * WarpThreads;
  return true;
}

bool mapToLanes(Draft &draft) {
  const Loop *inner = loopAfterPrologue(draft);
  const Stmt &body = *draft.kernel.loop().body;
  if (!inner || !inner->counter || !inner->counter->variable || hasSetRange(*inner) ||
      reduces(draft.kernel) || (inner->stmt != &body && inner->stmt != body.children.back()))
    return false;
  const Variable &counter = *inner->counter->variable;
  const Stmt &loop = *inner->stmt;
  std::optional<Level> level = innerLevelFor(draft, *inner);
  auto isAlong = [&](const Access &access) { return runsAlong(access, *inner); };
  auto isPrivate = [](const Scoped &own) { return own.sharing == Sharing::Private; };
  if (!level || inner->counter->step != 1 || !loop.expr->is(Expr::Kind::Binary, Operator::Less) ||
      llvm::none_of(draft.nest().accesses, isAlong) || !llvm::all_of(level->scoped, isPrivate))
    return false;
  const Stmt &init = withoutBraces(*loop.init);
  const Expr &first = withoutImplicitConversions(init.variable ? *init.expr : (*init.expr)[1]),
             &end = (*loop.expr)[1];
  if (!first.span.exact || !end.span.exact || !first.type->isIntegral() ||
      !counter.type->holds(*first.type) ||
      loadedVariable(withoutImplicitConversions((*loop.expr)[0])) != &counter)
    return false;
  Mapping &mapping = startMapping(draft, Lanes{LanesOfRow, &loop, &counter, &first, &end}, false);
  draft.kernel.parallelLoops.push_back(&loop);
  int64_t threads = draft.tuning->threads;
  draft.kernel.launch = {quotient(mapping.band.front().count, threads / LanesOfRow) + 1, threads};
  return true;
}

bool shareRows(Draft &draft) {
  std::vector<Level> levels;
  for (const Loop *loop : loopsIn(draft, *bandOf(draft).back())) {
    auto isAlong = [&](const Access &access) { return runsAlong(access, *loop); };
    if (!loop->counter || hasSetRange(*loop) || llvm::none_of(draft.nest().accesses, isAlong))
      continue;
    if (std::optional<Level> level = innerLevelFor(draft, *loop)) levels.push_back(*level);
  }
  if (levels.empty() || !canShare(draft, levels)) return false;
  addHelpers(draft, levels);
  draft.kernel.group.value().threads = LanesOfRow;
  draft.kernel.launch.threads = draft.tuning->threads;
  return true;
}

void tuneForHost(Draft &draft) {
  Kernel &kernel = draft.kernel;
  const Nest &nest = draft.nest();
  const Loop &last = *bandOf(draft).back();
  auto isBandsIndex = [&](const Symbol &symbol) {
    return symbol.kind == Symbol::Kind::Index && symbol.depth <= last.depth;
  };
  for (const Loop &loop : nest.loops) {
    if (loop.depth <= last.depth || !draft.tuning->sharesOutUneven || !isLong(draft, loop))
      continue;
    int64_t &chunk = kernel.levels.front().chunk;
    if (!loop.counter || loop.mayStopEarly || loop.turns().mentions(isBandsIndex))
      chunk = 1;
    else if (!hasSetRange(loop) && chunk == 0)
      chunk = ShortRowsInChunk;
  }

  // The compiler warns of a `simd` that it cannot carry out.
  if (!kernel.atomicUpdates.empty() || !kernel.atomicWrites.empty()) return;
  for (const Loop &loop : nest.loops) {
    const Stmt &stmt = *loop.stmt;
    if (!last.contains(&loop) || !last.stmt->contains(&stmt) || !isLong(draft, loop) ||
        !directlyNestedLoops(stmt).empty() || hasCalls(stmt))
      continue;
    if (&loop == &last) {
      // The address of a thread's total goes to the runtime.
      Level &first = kernel.levels.front();
      first.isVector =
          first.collapsed == 1 && !reduces(kernel) && fitsRegisters(draft, loop, first);
    } else if (std::optional<Level> level = innerLevelFor(draft, loop);
               level && fitsRegisters(draft, loop, *level)) {
      level->isVector = true;
      kernel.levels.push_back(*level);
    }
  }
}

} // namespace pwadvise::plan
