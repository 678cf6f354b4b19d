#include "report/Fronts.h"

#include "analysis/FormulaText.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/FormatVariadic.h"

namespace pwadvise::report {
namespace {

using namespace analysis;

constexpr int64_t Height = 4, Columns = 8;

std::string summaryOf(Solver &solver, const Formula &move, const Formula &given) {
  if (std::optional<Integer> fixed = solver.fixedValue(move, given)) return textOf(*fixed);
  bool mayRise = !solver.isImpossible(given && less(0, move)),
       mayFall = !solver.isImpossible(given && less(move, 0));
  if (mayRise && mayFall) return "*";
  return std::string(solver.isImpossible(given && equal(move, 0)) ? "" : "0") +
         (mayRise ? "+" : "-");
}

std::string nameOf(const Axis &axis) { return axis.loop->counter->variable->name; }

/// The first iterations of the two innermost loops.
std::vector<std::string> pictureOf(const patterns::Wavefront &wavefront) {
  const Axis &down = wavefront.band.axes.end()[-2], &across = wavefront.band.axes.back();
  std::string margin(nameOf(down).size(), ' ');
  std::vector<std::string> lines = {margin + "    " + nameOf(across) + " ->"};
  for (int64_t row = 0; row < Height; ++row) {
    std::string &line = lines.emplace_back(row == 0 ? nameOf(down) : margin);
    line += row == 0 ? "  " : row + 1 < Height ? " |" : " v";
    for (int64_t column = 0; column < Columns; ++column)
      line += llvm::formatv(" {0,2}",
                            row * wavefront.front.end()[-2] + column * wavefront.front.back());
  }
  return lines;
}

} // namespace

Fronts frontsOf(Solver &solver, const patterns::Wavefront &wavefront) {
  Fronts fronts{.front = patterns::frontTextOf(wavefront), .picture = pictureOf(wavefront)};
  for (const Axis &axis : wavefront.band.axes) fronts.counters.push_back(nameOf(axis));
  const Axis &down = wavefront.band.axes.end()[-2], &across = wavefront.band.axes.back();
  fronts.weights = {wavefront.front.end()[-2], wavefront.front.back()};
  fronts.directions = {down.step < 0 ? -1 : 1, across.step < 0 ? -1 : 1};
  solver.renewBudget();
  std::set<std::vector<std::string>> vectors;
  for (const Formula &given : wavefront.byDependence) {
    std::vector<std::string> vector;
    for (auto [axis, part] : llvm::zip(wavefront.band.axes, wavefront.distances.parts))
      vector.push_back(summaryOf(solver, part * axis.step, today(given)));
    vectors.insert(vector);
  }
  fronts.distances = {vectors.begin(), vectors.end()};
  return fronts;
}

} // namespace pwadvise::report
