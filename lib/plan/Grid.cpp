// Puts a kernel's iterations on a CUDA grid.

#include "plan/Tuner.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::plan {
namespace {

using namespace analysis;
using patterns::Chain;

constexpr size_t MostDimensions = 3;
constexpr int64_t CopiesOfBins = 8;

/// Adds to the band the loops whose ranges depend on its counters, and returns how many.
size_t addSlopedLoops(Draft &draft) {
  Kernel &kernel = draft.kernel;
  for (size_t added = 0;; ++added) {
    const Chain band = bandOf(draft);
    const Loop *loop = draft.nest().find(withoutBraces(*band.back()->stmt->body));
    if (added + 1 == MostDimensions || !loop || !hasSetRange(*loop) || !startsCounter(*loop) ||
        !isLong(draft, *loop))
      return added;
    auto isNameless = [&](const Symbol &symbol) {
      return isInner(symbol) && llvm::none_of(band, [&](const Loop *outer) {
               return outer->index == &symbol && symbol.variable == outer->counter->variable;
             });
    };
    std::vector<Axis> axes = {{.loop = loop}};
    for (const Loop *outer : llvm::reverse(band)) axes.insert(axes.begin(), {.loop = outer});
    if (loop->turns().mentions(isNameless) || loop->counter->first.mentions(isNameless) ||
        checkBand(draft.nest(), axes) || !innerLevelFor(draft, *loop))
      return added;
    kernel.levels.front().collapsed++;
    kernel.parallelLoops.push_back(loop->stmt);
  }
}

/// The dimension in which neighbouring threads touch the most neighbouring elements.
size_t bestAlong(const Draft &draft, const Grid &grid, const Chain &band) {
  auto scoreOf = [&](size_t at) {
    const Loop &loop = *band[grid.dimensions[at].loops.back()];
    int score = 0;
    for (const Access &access : draft.nest().accesses)
      if (access.base.depth == 0 && access.follows(loop) && !runsAlong(access, loop))
        score -= (access.isWrite ? 2 : 1) << std::min(3 * (access.loop->depth - loop.depth), 12U);
    return score;
  };
  size_t best = grid.dimensions.size() - 1;
  for (size_t at = best; at-- > 0;) {
    const Loop &loop = *band[grid.dimensions[at].loops.back()];
    if (scoreOf(at) > scoreOf(best) &&
        llvm::any_of(draft.nest().accesses,
                     [&](const Access &access) { return runsAlong(access, loop); }))
      best = at;
  }
  return best;
}

/// A short loop shares its dimension with the one around it, and so do those beyond the third.
std::vector<Grid::Dimension> dimensionsOf(const Draft &draft, const Chain &band, size_t sloped,
                                          size_t most) {
  std::vector<Grid::Dimension> all;
  bool isOpen = false;
  for (size_t at = band.size(); at-- > 0;) {
    if (!isOpen && all.size() < most) all.insert(all.begin(), Grid::Dimension{});
    all.front().loops.insert(all.front().loops.begin(), at);
    isOpen = at < band.size() - sloped && !isLong(draft, *band[at]);
  }
  return all;
}

void mapToGrid(Draft &draft, size_t sloped, std::optional<Bins> bins) {
  Kernel &kernel = draft.kernel;
  const Chain band = bandOf(draft);
  Grid grid{.dimensions = dimensionsOf(draft, band, sloped, kernel.group ? 1 : MostDimensions),
            .bins = std::move(bins),
            .isSloped = sloped > 0};
  grid.along = bestAlong(draft, grid, band);
  Mapping mapping;
  for (auto [at, loop] : llvm::enumerate(band))
    mapping.band.push_back(at < band.size() - sloped ? takeHeader(draft, *loop)
                                                     : takeSlopedHeader(draft, *loop));
  for (Grid::Dimension &dimension : grid.dimensions) {
    dimension.size = 1;
    for (size_t at : dimension.loops) {
      const Header &header = mapping.band[at];
      dimension.size = dimension.size * (header.count.mentions(isInner)
                                             ? draft.hoisted(spanOf(band[at]->turns(), band).second,
                                                             header.counter->identifier() + "_most")
                                             : header.count);
    }
  }
  const size_t count = grid.dimensions.size();
  if (kernel.isTuned && sloped == 0 && count > 1 && grid.along + 1 == count &&
      grid.dimensions[count - 2].loops.size() == 1 && grid.dimensions.back().loops.size() == 1 &&
      draft.nest().loops.size() == band.size() && sharesOnlyTotals(draft) &&
      draft.nest().failures.empty() && !isContinued(*band.back()->stmt))
    grid.rows = draft.tuning->rows;
  grid.isWhole = grid.rows > 1 && count == 2 && !grid.bins &&
                 llvm::any_of(draft.nest().accesses, [&](const Access &access) {
                   return access.isWrite && isOnePerIteration(access, band);
                 });
  mapping.form = std::move(grid);
  kernel.mapping = std::move(mapping);
  kernel.levels.front().collapsed = 1;
  kernel.levels.front().isScaffolded = true;
}

/// Whether a tuning has taken the band's headers.
bool reshape(Draft &draft, size_t sloped) {
  Kernel &kernel = draft.kernel;
  const Tuning &tuning = *draft.tuning;
  if (tuning.usesTeamMemory) {
    const Chain band = bandOf(draft);
    if (std::optional<Product> product = productFor(draft, band)) {
      kernel.mapping = {
          .band = {takeHeader(draft, *band.front()), takeSlopedHeader(draft, *band.back())},
          .form = std::move(*product)};
      kernel.launch.threads = Product::Side * Product::Side;
      return true;
    }
    Bins bins = binsOf(draft, CopiesOfBins);
    std::erase_if(bins.arrays,
                  [&](const Bins::Array &array) { return !canBeHidden(draft, *array.variable); });
    if (!bins.arrays.empty()) {
      kernel.launch.threads = 2 * tuning.threads;
      return mapToGrid(draft, sloped, bins), true;
    }
    if (sloped == 0 && kernel.rowCopies.empty() && (mapToStaging(draft) || mapToParts(draft)))
      return true;
  }
  if (sloped > 0) return false;
  if (tuning.helpers == 0 || !(shareInnerLoops(draft) || shareRows(draft))) spreadThinly(draft);
  // With enough iterations to fill the device, a warp for each wastes the least.
  if (kernel.group && kernel.group->threads > WarpThreads && !isNarrow(draft)) {
    kernel.group->threads = WarpThreads;
    kernel.launch.threads = tuning.threads;
  }
  return false;
}

} // namespace

Header takeSlopedHeader(Draft &draft, const Loop &loop) {
  const Counter &counter = *loop.counter;
  auto inKernel = [&](const Formula &value, const char *role) {
    if (!value.mentions(isInner))
      return draft.hoisted(value, counter.variable->identifier() + role);
    return value.substitute([&](const Symbol &symbol) -> std::optional<Formula> {
      if (isInner(symbol)) return std::nullopt;
      return draft.hoisted(symbol, "loop_bound");
    });
  };
  draft.dropHeader(*loop.stmt);
  return {loop.stmt, counter.variable, inKernel(counter.first, "_start"),
          inKernel(loop.turns(), "_count"), counter.step};
}

std::pair<Formula, Formula> spanOf(const Formula &value, const Chain &band) {
  Formula least = value, most = value;
  for (const Loop *loop : llvm::reverse(band)) {
    auto widen = [&](Formula &end, bool isMost) {
      const Formula slope = end.substitute(*loop->index, *loop->index + 1) - end,
                    atFirst = end.substitute(*loop->index, loop->counter->first),
                    atLast = end.substitute(*loop->index, loop->counter->bound);
      if (const std::optional<Integer> known = slope.constant())
        end = ((*known > 0) == loop->isAscending()) == isMost ? atLast : atFirst;
      else
        end = isMost ? maximum(atFirst, atLast) : minimum(atFirst, atLast);
    };
    widen(least, false), widen(most, true);
  }
  return {least, most};
}

std::optional<Obstacle> chooseGrid(Draft &draft) {
  Kernel &kernel = draft.kernel;
  if (kernel.launch.threads == 0)
    kernel.launch.threads = (draft.tuning ? *draft.tuning : Tunings.front()).threads;
  if (kernel.scaffold || kernel.shape.turn) {
    beginTuning(draft);
    if (kernel.scaffold && kernel.scaffold->threads > 0)
      kernel.launch.threads = kernel.scaffold->threads;
    // There are too few blocks for larger teams to reach every multiprocessor.
    if (kernel.shape.blocks > 0)
      kernel.launch.threads = kernel.scansInTiles() ? Tunings.front().threads : WarpThreads;
    return std::nullopt;
  }
  if (!canBeMapped(draft, bandOf(draft)))
    return Obstacle{"loop-form", "its header cannot be replaced by a kernel's"};
  const bool isPlain = sharesOnlyTotals(draft) && draft.nest().failures.empty();
  const size_t sloped = isPlain ? addSlopedLoops(draft) : 0;
  if (!beginTuning(draft) || !isPlain || !reshape(draft, sloped))
    mapToGrid(draft, sloped, std::nullopt);
  return std::nullopt;
}

} // namespace pwadvise::plan
