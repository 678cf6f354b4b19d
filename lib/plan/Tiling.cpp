#include "plan/Tiling.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::plan {
namespace {

using namespace analysis;

/// A team has 128 threads. A host's core wants long rows, unless each point has a loop of its own.
Factors sizesFor(const Nest &nest, const patterns::Band &band, Target target) {
  // Tiles one step of time deep run sweep behind sweep, and lose nothing if there is only one.
  bool hasTime = band.axes.size() > 2 && !nest.root().isSpatial(nest);
  const Loop &innermost = *band.axes.back().loop;
  bool isHeavy = llvm::any_of(nest.loops, [&](const Loop &loop) {
    return loop.parent == &innermost && loop.counter && !isCompileTime(loop.turns());
  });
  bool isFlat = band.axes.size() - hasTime == 2;
  Factors sizes = offloads(target) ? (isFlat ? Factors{128, 128} : Factors{8, 16, 32})
                                   : (isFlat ? Factors{64, 256} : Factors{16, 16, 64});
  // CUDA's launches cost little, and its tiles have to fit in shared memory.
  if (isFlat && target == Target::Cuda) sizes = hasTime ? Factors{32, 32} : Factors{64, 64};
  if (isFlat && isHeavy) sizes = {32, 32};
  sizes.insert(sizes.begin(), band.axes.size() - sizes.size(), 1);
  return sizes;
}

/// The axis along which `skew`, applied to the turns, is the point.
Tiling::Axis sheared(int64_t size, const Factors &skew, llvm::ArrayRef<Tiling::Axis> before) {
  Tiling::Axis axis{size, Factors(before.size())};
  for (auto [at, outer] : llvm::enumerate(before)) {
    axis.shear[at] -= skew[at];
    for (auto [further, factor] : llvm::enumerate(outer.shear))
      axis.shear[further] -= skew[at] * factor;
  }
  for (auto [factor, outer] : llvm::zip(axis.shear, before)) {
    axis.offset -= std::max<int64_t>(factor, 0) * (outer.size - 1);
    axis.reach += std::abs(factor) * (outer.size - 1);
  }
  return axis;
}

/// That the first of `parts` which is not zero is positive.
Formula isForward(llvm::ArrayRef<Formula> parts) {
  Formula forward = 0;
  for (const Formula &part : llvm::reverse(parts))
    forward = less(0, part) || (equal(part, 0) && forward);
  return forward;
}

} // namespace

std::optional<Tiling> tilingOf(Context &context, const Nest &nest,
                               const patterns::Wavefront &wavefront, Target target) {
  Solver &solver = context.solver;
  const Distances &turns = wavefront.distances;
  size_t dimensions = turns.parts.size();
  Tiling tiling;
  for (int64_t size : sizesFor(nest, wavefront.band, target)) {
    size_t count = tiling.axes.size() + 1;
    std::optional<Factors> skew = count == dimensions && offloads(target)
                                      ? wavefront.front
                                      : leastFactors(solver, turns, count, 0);
    if (!skew) return std::nullopt;
    tiling.axes.push_back(sheared(size, *skew, tiling.axes));
  }

  // The same dependences, as distances between tiles and between points.
  Distances tiles = noDistances(context, dimensions), points = noDistances(context, dimensions);
  tiles.condition = turns.condition;
  for (auto [axis, turn, tile, point] :
       llvm::zip(tiling.axes, turns.parts, tiles.parts, points.parts))
    tiles.condition = tiles.condition && between(1 - axis.size, point, axis.size - 1) &&
                      equal(turn, tile * axis.size + weighted(axis.shear, points.parts) + point);
  std::optional<Factors> front = leastFactors(solver, tiles, dimensions, 1);
  if (!front) return std::nullopt;
  tiling.front = *front;

  Formula isInTile = 1;
  for (const Formula &tile : tiles.parts) isInTile = isInTile && equal(tile, 0);
  Formula isOrdered = offloads(target) ? less(0, points.parts.back()) : isForward(points.parts);
  bool isKept =
      tiling.front.front() > 0 && solver.isImpossible(tiles.condition && !(isInTile && isOrdered) &&
                                                      less(weighted(tiling.front, tiles.parts), 1));
  return isKept ? std::optional(tiling) : std::nullopt;
}

} // namespace pwadvise::plan
