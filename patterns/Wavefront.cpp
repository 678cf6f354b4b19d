#include "patterns/Wavefront.h"

#include "analysis/FormulaText.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::patterns {
namespace {

using namespace analysis;

/// Whether `loop` has enough independent iterations to need no help from the loops around it.
bool isWide(Context &context, const Nest &nest, const Loop &loop, const Options &options) {
  OrObstacle<Parallelism> own = parallelismOf(context, nest, loop, options);
  return own && own->isForall() && !isShorterThan(context, nest, loop, FewIterations);
}

std::optional<Wavefront> withFronts(Context &context, const Nest &nest, const Band &band) {
  if (llvm::any_of(band.carried, [](const auto &own) { return own.empty(); })) return std::nullopt;
  Wavefront wavefront{band, noDistances(context, band.axes.size())};
  for (auto [level, own] : llvm::enumerate(band.carried))
    for (const Dependence &dependence : own)
      wavefront.byDependence.push_back(
          distancesOf(context, nest, band.axes, level, dependence, wavefront.distances));
  Formula all = anyOf(wavefront.byDependence);
  wavefront.distances.condition = context.solver.simplify(all, 1).value_or(all);

  // Tiles need a skew of every axis.
  for (size_t dimensions = 2; dimensions < band.axes.size(); ++dimensions)
    if (!leastFactors(context.solver, wavefront.distances, dimensions, 0)) return std::nullopt;
  std::optional<Factors> front =
      leastFactors(context.solver, wavefront.distances, band.axes.size(), 1);
  if (!front) return std::nullopt;
  wavefront.front = *front;

  // In a box of a fixed size, a front can be so flat that it holds one point.
  for (size_t level = 1; level < band.axes.size(); ++level) {
    Formula spansRows =
        lessEqual(2 * (*front)[level - 1], band.axes[level].count * (*front)[level]);
    if ((*front)[level] > 0 &&
        context.solver.isImpossible(today(spansRows && knownAbout(context, nest, spansRows))))
      return std::nullopt;
  }
  return wavefront;
}

} // namespace

std::optional<Wavefront> wavefrontOf(Context &context, const Nest &nest, const Options &options) {
  Chain chain = chainOf(nest);
  if (chain.size() < 2 || llvm::any_of(llvm::drop_begin(chain), [&](const Loop *loop) {
        return isWide(context, nest, *loop, options);
      }))
    return std::nullopt;
  for (; chain.size() > 1; chain.pop_back())
    if (std::optional<Band> band = bandOf(context, nest, chain, options))
      if (std::optional<Wavefront> wavefront = withFronts(context, nest, *band)) return wavefront;
  return std::nullopt;
}

std::string frontTextOf(const Wavefront &wavefront) {
  Integer scale(1);
  for (const Axis &axis : wavefront.band.axes) scale = lcm(scale, abs(axis.step));
  Formula front;
  for (auto [axis, factor] : llvm::zip(wavefront.band.axes, wavefront.front))
    front = front + Formula(*axis.loop->index) * (scale * factor / axis.step);
  return plainTextOf(front);
}

} // namespace pwadvise::patterns
