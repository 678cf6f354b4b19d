// The mappings for loops whose iterations are short.

#include "plan/Tuner.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::plan {
namespace {

using namespace analysis;
using patterns::Chain;

/// With these many threads a device is just full.
constexpr int64_t AllThreads = 1 << 18;
constexpr int64_t TurnsOfReducingThread = 4, PointsOfBinningThread = 16, CopiesOfBins = 4;
/// GCC sets aside up to three times a gang's arrays, for all kernels together, and the program does
/// not load if that exceeds 48 KiB. So its bins are in the device's main memory.
constexpr int64_t BinningGangs = 512, CopiesInStore = 16, RoomInStore = 255;
/// What a team may have of the memory that several share on one multiprocessor. The limit is 48
/// KiB.
constexpr int64_t BinBytes = 32 << 10, TileBytes = 40 << 10;
constexpr int64_t StagingThreads = 128, MostStagingTeams = 4096;
/// A thread whose element is larger shares no sector of memory with its neighbour.
constexpr int64_t LargeElementBytes = 64;

int64_t elementBytesOf(const Variable &array) {
  return static_cast<int64_t>(array.type->element->bytes);
}

Formula pointsOf(const Mapping &mapping) {
  Formula points = 1;
  for (const Header &header : mapping.band) points = points * header.count;
  return points;
}

/// Teams add to a total one after another, so a few large ones do best. But the threads of the
/// largest get only 64 registers each.
int64_t threadsThatCombine(const Draft &draft) {
  constexpr int64_t LargestTeam = 1024;
  constexpr size_t MostAccesses = 48;
  const Nest &nest = draft.nest();
  const bool isLight =
      nest.loops.size() == bandOf(draft).size() && nest.accesses.size() <= MostAccesses;
  return std::min(draft.tuning->threads * (isLight ? 4 : 1), LargestTeam);
}

/// A band that has an element for each point is bounded by the device's memory, so a guard on its
/// size will seldom fail.
bool makeNarrow(Draft &draft, const Chain &band) {
  Formula points = 1;
  for (const Loop *loop : band) points = points * loop->turns();
  if (!points.mentions(isConstant) && fitsInt(draft, band)) return true;
  if (llvm::none_of(draft.nest().accesses,
                    [&](const Access &access) { return isOnePerIteration(access, band); }))
    return false;
  draft.require(lessEqual(points, INT32_MAX));
  return true;
}

std::optional<Bins::Array> binsFor(const Draft &draft, const patterns::ArrayReduction &reduction) {
  if (!reduction.isSparse || !isReplaceable(draft, reduction)) return std::nullopt;
  Bins::Array array{reduction.accesses.front()->base.variable()};
  auto isPlain = [&](const Expr *place) {
    if (!place->is(Expr::Kind::Element) || place->operands.size() != 2) return false;
    const Expr &start = (*place)[0], &subscript = (*place)[1];
    return !start.operands.empty() && start[0].variable == array.variable && isPure(subscript) &&
           start.span.exact && subscript.span.exact && place->span.exact &&
           start.span.begin == place->span.begin;
  };
  for (const patterns::Update &update : reduction.updates) {
    if (update.op != Operator::Add || !draft.kernel.loop().contains(update.statement) ||
        !llvm::is_contained(draft.kernel.atomicUpdates, update.statement) ||
        !llvm::all_of(update.places, isPlain))
      return std::nullopt;
    Bins::Update &own = array.updates.emplace_back(update.statement);
    llvm::copy_if(update.places, std::back_inserter(own.places),
                  [&](const Expr *place) { return !draft.replaced.contains(place); });
  }
  return draft.isSteady(*array.variable) ? std::optional(array) : std::nullopt;
}

/// Whether each iteration of the root uses most of its own element of the base, and no other.
bool isWorthStaging(const Draft &draft, const Accesses &accesses, int64_t pointsOfElement) {
  const Loop &root = draft.nest().root();
  const Base &base = accesses.front()->base;
  const Variable *variable = base.rows || base.depth > 0 ? nullptr : base.variable();
  const Type *element = variable ? variable->type->element : nullptr;
  if (!element || variable->type->isReference || variable->type->isIterator || variable->isThis() ||
      !element->isPlainData || element->holdsPointers ||
      (element->alignment != 4 && element->alignment != 8) ||
      elementBytesOf(*variable) < LargeElementBytes * pointsOfElement ||
      !canBeHidden(draft, *variable) || !draft.isSteady(*variable) || mayHaveTwin(draft, base) ||
      !draft.context.usage.isNameable(*variable, *root.stmt))
    return false;
  uint64_t used = 0;
  bool isThere = false;
  for (const Access *access : accesses) {
    if (access->path.empty() || access->path[0].field || access->path[0].index != *root.index)
      return false;
    uint64_t bytes = access->place->type->bytes;
    Formula always = 1;
    for (const Loop *loop = access->loop; loop != &root; loop = loop->parent) {
      std::optional<Integer> turns = loop->counter ? loop->turns().constant() : std::nullopt;
      bytes *= turns && *turns > 0 ? static_cast<int64_t>(*turns) : 0;
      always = always && loop->range;
    }
    used += bytes;
    isThere |= bytes > 0 && draft.context.solver.implies(root.domain() && always, access->domain);
  }
  return isThere && 2 * used >= element->bytes;
}

/// Whether no pointer from outside the loop can lead to an array that has another name too.
bool hasOnlyOwnNames(const Draft &draft) {
  const Nest &nest = draft.nest();
  const Stmt &loop = draft.kernel.loop();
  bool areOwn = nest.addressUses.empty();
  forEachExpr(*loop.body, [&](const Expr &expr) {
    const Variable *variable = expr.variable;
    if (!variable || loop.contains(variable->declaration) ||
        draft.verdict.parallelism.find(*variable))
      return;
    areOwn &= !variable->type->holdsPointers &&
              (!variable->type->isPointer() || llvm::any_of(nest.accesses, [&](const Access &each) {
                return each.base.pointer && each.base.variable() == variable;
              }));
  });
  return areOwn && llvm::none_of(nest.accesses, [](const Access &access) {
           return access.base.isUnknown() || (access.base.pointer && !access.base.variable());
         });
}

} // namespace

bool mapToPoints(Draft &draft) {
  Kernel &kernel = draft.kernel;
  Chain band = bandOf(draft);
  // GCC takes a collapsed counter apart only once for each thread.
  if (isOpenAcc(kernel.target) || holdsLongLoop(draft, *band.back())) return false;
  int64_t threads = draft.tuning->threads;
  bool hasColumns = band.size() > 1 && isLong(draft, *band.back()) &&
                    isLong(draft, **(band.end() - 2)) && draft.nest().loops.size() == band.size();
  if (reduces(kernel)) {
    threads = threadsThatCombine(draft);
    int64_t rows = hasColumns ? 2 * draft.tuning->rows : 1;
    bool isNarrow = band.size() > 1 && makeNarrow(draft, band);
    Mapping &mapping = startMapping(draft, Strides{rows}, false);
    mapping.isNarrow = isNarrow;
    Formula teams =
        quotient(pointsOf(mapping), std::max(rows, TurnsOfReducingThread) * threads) + 1;
    kernel.launch = {draft.hoisted(minimum(teams, AllThreads / threads), "team_count"), threads};
    return true;
  }
  if (band.size() == 1) {
    draft.require(band.front()->runs());
    kernel.launch = {quotient(draft.hoisted(band.front()->turns(), "turn_count"), threads) + 1,
                     threads};
    return true;
  }
  int64_t rows = hasColumns ? draft.tuning->rows : 1;
  bool isNarrow = makeNarrow(draft, band);
  Mapping &mapping = startMapping(draft, Strips{rows}, false);
  mapping.isNarrow = isNarrow;
  kernel.launch = {draft.hoisted(quotient(pointsOf(mapping), threads * rows) + 1, "team_count"),
                   threads};
  return true;
}

Bins binsOf(const Draft &draft, int64_t copies) {
  Bins bins{.copies = copies};
  int64_t bytes = 0;
  if (holdsLongLoop(draft, *bandOf(draft).back())) return bins;
  for (const patterns::ArrayReduction &reduction : draft.verdict.parallelism.arrayReductions)
    if (std::optional<Bins::Array> array = binsFor(draft, reduction)) {
      bins.arrays.push_back(*array);
      bytes += elementBytesOf(*array->variable);
    }
  // With one bin less, the same bin of each copy lies in another bank of the memory.
  if (bytes > 0) bins.room = BinBytes / bytes / copies - 1;
  return bins;
}

bool mapToBins(Draft &draft) {
  Kernel &kernel = draft.kernel;
  Bins bins = binsOf(draft, CopiesOfBins);
  if (bins.arrays.empty()) return false;
  int64_t threads = threadsThatCombine(draft), mostTeams = AllThreads / threads;
  if (isOpenAcc(kernel.target)) {
    threads = draft.tuning->threads, mostTeams = BinningGangs;
    bins.copies = CopiesInStore, bins.room = RoomInStore;
    for (Bins::Array &array : bins.arrays)
      array.store = draft.declare(array.variable->identifier() + "_store").name;
  }
  Mapping &mapping = startMapping(draft, bins, true);
  Formula teams = quotient(pointsOf(mapping), PointsOfBinningThread * threads) + 1;
  std::get<Bins>(mapping.form).teams = draft.hoisted(minimum(teams, mostTeams), "team_count");
  kernel.launch.threads = threads;
  return true;
}

bool mapToStaging(Draft &draft) {
  Kernel &kernel = draft.kernel;
  Chain band = bandOf(draft);
  const Loop &root = *band.front();
  if (root.counter->step != 1 || !isLong(draft, root) || holdsLongLoop(draft, root) ||
      !kernel.atomicUpdates.empty() || !kernel.atomicWrites.empty())
    return false;
  int64_t pointsOfElement = 1;
  for (const Loop *loop : llvm::drop_begin(band)) {
    std::optional<Integer> turns = loop->turns().constant();
    if (!turns || *turns < 1) return false;
    pointsOfElement *= static_cast<int64_t>(*turns);
  }
  Staging staging;
  int64_t bytes = 0;
  for (const auto &[base, accesses] : sharedAccessesIn(draft.nest(), root)) {
    if (!isWorthStaging(draft, accesses, pointsOfElement)) continue;
    staging.arrays.push_back({base.variable(), writes(accesses)});
    bytes += elementBytesOf(*base.variable());
  }
  if (staging.arrays.empty() || !hasOnlyOwnNames(draft)) return false;
  int64_t threads = StagingThreads;
  while (threads >= WarpThreads && threads / pointsOfElement * bytes > TileBytes) threads /= 2;
  staging.tile = threads / pointsOfElement;
  if (threads < WarpThreads || staging.tile == 0) return false;
  startMapping(draft, staging, true);
  kernel.launch = {reduces(kernel) ? MostStagingTeams : 0, threads};
  return true;
}

} // namespace pwadvise::plan
