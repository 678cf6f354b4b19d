#include "patterns/Split.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::patterns {
namespace {

using namespace analysis;

/// Whether some array is written at places that follow the loop, and read at one that does not.
bool readsFixedPart(const Nest &nest, const Loop &loop) {
  return llvm::any_of(sharedAccessesIn(nest, loop), [&](const auto &group) {
    auto has = [&](bool isWrite) {
      return llvm::any_of(group.second, [&](const Access *access) {
        return access->isWrite == isWrite && access->follows(loop) == isWrite;
      });
    };
    return has(true) && has(false);
  });
}

/// The turn that takes part in all of `carried`.
std::optional<Formula> pivotOf(Context &context, const Nest &nest, const Axis &axis,
                               const std::vector<Dependence> &carried) {
  Solver &solver = context.solver;
  Formula index = *axis.loop->index, twin = context.symbols.twin(index, axis.loop->depth);
  const Formula &sample = carried.front().meetIf;
  Formula possible = exists(isInner, sample) && knownAbout(context, nest, sample);
  for (const Formula &side : {index, twin}) {
    std::optional<Formula> pivot = solver.least(side, sample, possible);
    if (!pivot || !llvm::all_of(carried, [&](const Dependence &each) {
          return solver.implies(each.meetIf && knownAbout(context, nest, each.meetIf),
                                equal(index, *pivot) || equal(twin, *pivot));
        }))
      continue;
    // One that lies outside the loop does no harm, so any other turn will do for it.
    Formula turn = minimum(maximum((*pivot - axis.origin) * axis.step, 0), axis.count - 1);
    return solver.resolve(turn, less(0, axis.count) && knownAbout(context, nest, turn));
  }
  return std::nullopt;
}

std::optional<Split> withPivots(Context &context, const Nest &nest, const Band &band) {
  if (band.carried.front().empty() || !band.parallelism.selections.empty()) return std::nullopt;
  Split split{band};
  for (auto [axis, carried] : llvm::zip(band.axes, band.carried)) {
    std::optional<Formula> &pivot = split.pivots.emplace_back();
    if (!axis.isRectangular) return std::nullopt;
    if (carried.empty()) continue;
    if (abs(axis.step) == 1) pivot = pivotOf(context, nest, axis, carried);
    if (!pivot) return std::nullopt;
  }
  return split;
}

} // namespace

std::optional<Split> splitOf(Context &context, const Nest &nest, const Options &options) {
  constexpr size_t MostAxes = 2; // Each has three parts, and each part takes a launch.
  if (!readsFixedPart(nest, nest.root())) return std::nullopt;
  Chain chain = chainOf(nest);
  for (chain.resize(std::min(chain.size(), MostAxes)); !chain.empty(); chain.pop_back())
    if (std::optional<Band> band = bandOf(context, nest, chain, options))
      if (std::optional<Split> split = withPivots(context, nest, *band)) return split;
  return std::nullopt;
}

} // namespace pwadvise::patterns
