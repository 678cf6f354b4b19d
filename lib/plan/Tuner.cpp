#include "plan/Tuner.h"

#include "plan/Source.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::plan {
namespace {

using namespace analysis;
using patterns::Chain;
using patterns::Scoped;
using Sharing = Scoped::Sharing;

/// Whether the text of the loop can stand twice in its function, and be edited for one use of it.
bool isOpenToTuning(const Draft &draft) {
  const Stmt &loop = draft.kernel.loop();
  bool hasLabel = false;
  forEachStmt(loop, [&](const Stmt &stmt) { hasLabel |= stmt.is(Stmt::Kind::Label); });
  return !hasLabel && !sharesItsText(draft.context.program, *loop.function) &&
         llvm::none_of(draft.nest().declared, [&](const Variable *own) {
           return !own->isLocal() && loop.contains(own->declaration);
         });
}

/// Whether the kernel is just its loops under one directive, and its threads share only totals.
bool isPlain(const Draft &draft) {
  const Kernel &kernel = draft.kernel;
  return kernel.levels.size() == 1 && !kernel.scaffold && !kernel.shape.isChanged() &&
         kernel.rowCopies.empty() && draft.nest().root().counter->variable &&
         sharesOnlyTotals(draft);
}

} // namespace

bool canBeMapped(const Draft &draft, llvm::ArrayRef<const Loop *> band) {
  std::vector<Axis> axes;
  for (const Loop *loop : band) {
    // CUDA has no other way, and there the body keeps its braces.
    if (loop->turns().mentions(isInner) || loop->counter->first.mentions(isInner) ||
        (loop->stmt->body->declaresMore && draft.kernel.target != Target::Cuda))
      return false;
    axes.push_back({.loop = loop});
  }
  return !checkBand(draft.nest(), axes);
}

Chain bandOf(const Draft &draft) {
  Chain band = {&draft.nest().root()};
  while (band.size() < draft.kernel.levels.front().collapsed)
    band.push_back(draft.nest().find(withoutBraces(*band.back()->stmt->body)));
  return band;
}

Chain loopsIn(const Draft &draft, const Loop &outer) {
  Chain loops;
  for (const Stmt *stmt : directlyNestedLoops(*outer.stmt))
    if (const Loop *loop = draft.nest().find(*stmt); loop && loop->parent == &outer)
      loops.push_back(loop);
  return loops;
}

bool isLong(const Draft &draft, const Loop &loop) {
  return !loop.counter || !isShorterThan(draft.context, draft.nest(), loop, WarpThreads);
}

bool holdsLongLoop(const Draft &draft, const Loop &outer) {
  return llvm::any_of(draft.nest().loops, [&](const Loop &loop) {
    return &loop != &outer && outer.contains(&loop) && isLong(draft, loop);
  });
}

bool runsAlong(const Access &access, const Loop &loop) {
  if (access.path.empty() || access.path.back().field) return false;
  const Formula &index = access.path.back().index;
  Formula move = index.substitute(*loop.index, *loop.index + 1) - index;
  return move == 1 || move == -1;
}

bool mayHaveTwin(const Draft &draft, const Base &base) {
  return llvm::any_of(draft.kernel.guard.disjoint, [&](const Guard::Pair &pair) {
    return pair.mayBeSame && (pair.one.base == base || pair.other.base == base);
  });
}

bool reduces(const Kernel &kernel) {
  return llvm::is_contained(
      llvm::map_range(kernel.levels.front().scoped, std::mem_fn(&Scoped::sharing)),
      Sharing::Reduction);
}

bool sharesOnlyTotals(const Draft &draft) {
  const patterns::Parallelism &root = draft.verdict.parallelism;
  return draft.kernel.sectionReductions.empty() && root.selections.empty() &&
         !root.has(Sharing::LastPrivate) && !root.has(Sharing::FirstPrivate);
}

Header takeHeader(Draft &draft, const Loop &loop) {
  const Counter &counter = *loop.counter;
  const std::string name = counter.variable->identifier();
  draft.dropHeader(*loop.stmt);
  draft.require(loop.runs());
  return {loop.stmt, counter.variable, draft.hoisted(counter.first, name + "_start"),
          draft.hoisted(loop.turns(), name + "_count"), counter.step};
}

Mapping &startMapping(Draft &draft, decltype(Mapping::form) form, bool hasTeams) {
  Kernel &kernel = draft.kernel;
  Mapping &mapping = kernel.mapping.emplace(Mapping{.form = std::move(form)});
  for (const Loop *loop : bandOf(draft)) mapping.band.push_back(takeHeader(draft, *loop));
  Level &first = kernel.levels.front();
  first.collapsed = 1;
  first.isScaffolded = true;
  if (hasTeams) {
    Level threads = first;
    std::erase_if(first.scoped, [](const Scoped &own) { return own.sharing == Sharing::Private; });
    kernel.levels.push_back(threads);
  }
  return mapping;
}

bool beginTuning(Draft &draft) {
  Kernel &kernel = draft.kernel;
  const bool hasBegun = kernel.isTuned;
  kernel.isTuned = draft.tuning && isOpenToTuning(draft);
  if (!kernel.isTuned || !draft.nest().failures.empty() || !kernel.shape.scans.empty())
    return false;
  if (!hasBegun) addAccumulators(draft);
  return true;
}

std::optional<Obstacle> chooseTuning(Draft &draft) {
  Kernel &kernel = draft.kernel;
  if (kernel.target == Target::Cuda) return chooseGrid(draft);
  // Under `kernels`, the compiler chooses the mapping.
  if (!beginTuning(draft) || !isPlain(draft) || kernel.target == Target::AccKernels)
    return std::nullopt;
  if (!offloads(kernel.target)) {
    tuneForHost(draft);
    return std::nullopt;
  }
  bool isMappable = canBeMapped(draft, bandOf(draft));
  // GCC has too little room for arrays of a gang's own.
  if (isMappable && draft.tuning->usesTeamMemory &&
      (mapToBins(draft) ||
       (!isOpenAcc(kernel.target) && (mapToStaging(draft) || mapToParts(draft)))))
    return std::nullopt;
  if (draft.tuning->helpers > 0 && (shareInnerLoops(draft) || (isMappable && mapToLanes(draft))))
    return std::nullopt;
  if (!spreadThinly(draft) && isMappable) mapToPoints(draft);
  return std::nullopt;
}

std::optional<Obstacle> chooseLaunch(Draft &draft) {
  // A gang of one warp cannot fill a multiprocessor. Each gang adds to a total with a loop of
  // compare-and-swap, and there are some 17,000 unless the directive says otherwise.
  constexpr int64_t GangThreads = 256, AddingGangs = 512;
  Kernel &kernel = draft.kernel;
  if (kernel.scaffold) return std::nullopt;
  // There are too few blocks for larger teams to reach every multiprocessor.
  if (kernel.target == Target::OmpTarget && kernel.shape.blocks > 0 && kernel.levels.size() == 1)
    kernel.launch.threads = WarpThreads;
  if (kernel.target != Target::Acc) return std::nullopt;
  const Level &first = kernel.levels.front();
  auto wouldOverflow = [](const Loop *loop) {
    return loop->counter && abs(loop->counter->step) * (GangThreads / WarpThreads) >= LongStep;
  };
  if (kernel.levels.size() == 1 && kernel.shape.blocks == 0 &&
      llvm::none_of(bandOf(draft), wouldOverflow) &&
      (first.collapsed > 1 || kernel.mapping || !holdsLongLoop(draft, draft.nest().root())))
    kernel.launch.threads = GangThreads;
  if (llvm::any_of(first.scoped, [](const Scoped &own) {
        return own.sharing == Sharing::Reduction && own.op != Operator::Min &&
               own.op != Operator::Max;
      }))
    kernel.launch.teams = kernel.launch.threads == GangThreads ? AddingGangs : 2 * AddingGangs;
  return std::nullopt;
}

std::optional<Obstacle> checkTuning(Draft &draft) {
  Kernel &kernel = draft.kernel;
  Obstacle clash{"source-form", "a name that it would be reshaped around is replaced"};
  std::vector<const Expr *> edited;
  for (const Accumulator &accumulator : kernel.accumulators)
    llvm::append_range(edited, accumulator.places);
  std::set<const Variable *> hidden;
  if (const auto *staging = kernel.mapping ? std::get_if<Staging>(&kernel.mapping->form) : nullptr)
    for (const Staging::Array &array : staging->arrays) hidden.insert(array.variable);
  if (const auto *product = kernel.mapping ? std::get_if<Product>(&kernel.mapping->form) : nullptr)
    for (const Product::Operand &operand : product->operands)
      llvm::append_range(edited, operand.places);
  if (kernel.scaffold && kernel.scaffold->window)
    for (const Scaffold::Window::Use &use : kernel.scaffold->window->uses)
      edited.push_back(use.place);
  if (const Bins *bins = kernel.mapping ? binsIn(*kernel.mapping) : nullptr)
    for (const Bins::Array &array : bins->arrays) {
      hidden.insert(array.variable);
      for (const Bins::Update &update : array.updates) llvm::append_range(edited, update.places);
    }

  for (const Expr *place : edited)
    for (const Edit &edit : kernel.replacements)
      if (edit.span.overlaps(place->span) && !place->span.contains(edit.span)) return clash;
  for (const auto &[expr, name] : draft.aliased)
    if (anyExpr(*expr, [&](const Expr &part) { return hidden.contains(part.variable); }))
      return clash;
  return std::nullopt;
}

} // namespace pwadvise::plan
