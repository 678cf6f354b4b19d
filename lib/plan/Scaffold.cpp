#include "plan/Directives.h"
#include "plan/Steps.h"
#include "plan/Tiling.h"
#include "plan/Tuner.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::plan {
namespace {

using namespace analysis;
using Kind = Scaffold::Line::Kind;

/// A window is filled sooner by more threads than then work on it.
constexpr int64_t LoadersOfRow = 4;

class Scaffolder {
public:
  Scaffolder(Draft &draft, llvm::ArrayRef<Axis> axes)
      : draft(draft), kernel(draft.kernel), scaffold(kernel.scaffold.emplace()), axes(axes) {
    for (const Axis &axis : axes) {
      kernel.parallelLoops.push_back(axis.loop->stmt);
      draft.dropHeader(*axis.loop->stmt);
      counts.push_back(draft.hoisted(axis.count, nameOf(axis) + "_count"));
      origins.push_back(draft.hoisted(axis.origin, nameOf(axis) + "_start"));
    }
  }

  void addWavefront(const Tiling &tiling) {
    scaffold.comment = std::string(WavefrontMarker) + " of tiles, on which " +
                       patterns::frontTextOf(*draft.verdict.wavefront) + " rises */";
    scaffold.transforms = {"skewing", "tiling"};
    std::vector<Formula> tiles = addTiles(tiling);
    offloads(kernel.target) ? addSteps(tiling, tiles) : addRows(tiling, tiles);
    if (!offloads(kernel.target) && !llvm::all_of(axes, std::mem_fn(&Axis::isRectangular)))
      kernel.levels.front().chunk = 1;
    if (!kernel.shape.selections.empty()) addBlocks();
    scaffold.window = windowFor(draft, axes, tiling);
    if (!scaffold.window) return;
    scaffold.transforms.emplace_back("staging");
    scaffold.threads *= LoadersOfRow;
  }

  /// No tiles: a launch for each front, and a team for each point.
  void addFronts() {
    const patterns::Wavefront &wavefront = *draft.verdict.wavefront;
    scaffold.comment = std::string(WavefrontMarker) + " of points, on which " +
                       patterns::frontTextOf(wavefront) + " rises */";
    scaffold.transforms = {"skewing"};
    const int64_t weight = wavefront.front.front();
    Formula first = firstFront(), lastTurn = counts.back() - 1;
    scaffold.launches = weighted(wavefront.front, {axes[0].count, axes[1].count}) - first;
    Formula front = loop("front_number", draft.hoisted(first, "first_front"),
                         (counts.front() - 1) * weight + counts.back());
    turns.push_back(
        beginFront(nameOf(axes[0]) + "_turn", 1, front, weight, counts[0] - 1, lastTurn));
    turns.push_back(value(nameOf(axes[1]) + "_turn", front - turns.front() * weight));
    for (size_t at = 0; at < axes.size(); ++at) addCounter(at);
  }

  void addSplit(llvm::ArrayRef<std::optional<Formula>> pivots) {
    scaffold.comment =
        "/* pwadvise: the iterations before, at and after the one that all others use */";
    scaffold.transforms = {"index-split"};
    std::vector<Formula> parts;
    for (auto [axis, pivot] : llvm::zip(axes, pivots)) {
      parts.push_back(pivot ? loop(nameOf(axis) + "_part", 0, 3) : 0);
      scaffold.launches = scaffold.launches * (pivot ? 3 : 1);
    }
    std::vector<std::pair<Formula, Formula>> ranges;
    for (auto [axis, pivot, part, count] : llvm::zip(axes, pivots, parts, counts)) {
      auto &[from, end] = ranges.emplace_back(0, count);
      if (!pivot) continue;
      Formula cut = draft.hoisted(*pivot, nameOf(axis) + "_pivot") + part;
      from = value(nameOf(axis) + "_from", select(equal(part, 0), 0, cut - 1));
      end = value(nameOf(axis) + "_end", select(equal(part, 2), count, cut));
    }
    beginLevel(axes.size());
    for (auto [axis, range] : llvm::zip(axes, ranges))
      turns.push_back(loop(nameOf(axis) + "_turn", range.first, range.second));
    for (size_t at = 0; at < axes.size(); ++at) addCounter(at);
  }

private:
  static std::string nameOf(const Axis &axis) { return axis.loop->counter->variable->identifier(); }

  Formula add(Kind kind, const std::string &stem, const Formula &first, const Formula &end = 0) {
    const Symbol &symbol = draft.context.symbols.introduce(draft.declare(stem).name);
    scaffold.lines.push_back({kind, symbol.name, first, end, std::exchange(isLevelNext, false)});
    return symbol;
  }
  Formula loop(const std::string &stem, const Formula &first, const Formula &end) {
    return add(Kind::Loop, stem, first, end);
  }
  Formula value(const std::string &stem, const Formula &formula) {
    return formula.symbol() || formula.constant() ? formula : add(Kind::Value, stem, formula);
  }
  void test(const Formula &condition) {
    if (!condition.isTrue()) scaffold.lines.push_back({Kind::Test, "", condition});
  }
  void beginLevel(size_t collapsed) {
    Level level{draft.verdict.loop, static_cast<unsigned>(collapsed), kernel.levels.front().scoped,
                true};
    if (!kernel.levels.front().isScaffolded) kernel.levels.clear();
    kernel.levels.push_back(level);
    isLevelNext = true;
  }

  /// The first parallel loop of a front. It counts up to `last` at most, adds `weight` times that
  /// to the front's number, and leaves no more than `rest` of it to the other axes.
  Formula beginFront(const std::string &stem, size_t collapsed, const Formula &front,
                     int64_t weight, const Formula &last, const Formula &rest) {
    Formula from = value(stem + "_from", select(lessEqual(front, rest), 0,
                                                quotient(front - rest + weight - 1, weight))),
            end = value(stem + "_end", minimum(quotient(front, weight) + 1, last + 1));
    beginLevel(collapsed);
    return loop(stem, from, end);
  }

  /// Where the band is a triangle, the fronts in one corner of its box may have no points.
  Formula firstFront() const {
    Formula front, isInside = 1;
    for (auto [axis, weight] : llvm::zip(axes, draft.verdict.wavefront->front)) {
      if (abs(axis.step) != 1) return 0;
      front = front + (*axis.loop->index - axis.origin) * axis.step * weight;
      isInside = isInside && axis.loop->range;
    }
    std::optional<Formula> first = draft.context.solver.least(front, isInside, 1);
    return first && first->isArithmetic() && !first->constant() ? maximum(*first, 0) : 0;
  }

  /// The loop over fronts, and those over the tiles of one. Returns the numbers of a tile.
  std::vector<Formula> addTiles(const Tiling &tiling) {
    std::vector<Formula> lasts, estimates;
    for (auto [axis, tiled, count] : llvm::zip(axes, tiling.axes, counts)) {
      int64_t slack = tiled.reach + tiled.size - 1;
      lasts.push_back(draft.hoisted(quotient(count + slack, tiled.size), nameOf(axis) + "_tiles") -
                      1);
      estimates.push_back(quotient(axis.count + slack, tiled.size));
    }
    scaffold.launches = weighted(tiling.front, estimates);
    int64_t weight = tiling.front.front();
    Formula lastFront = weighted(tiling.front, lasts), rest = lastFront - lasts.front() * weight;
    Formula front = loop("tile_front", 0, lastFront + 1);
    std::vector<Formula> tiles = {beginFront(nameOf(axes.front()) + "_tile", axes.size() - 1, front,
                                             weight, lasts.front(), rest)};
    for (size_t at = 1; at + 1 < axes.size(); ++at)
      tiles.push_back(loop(nameOf(axes[at]) + "_tile", 0, lasts[at] + 1));
    tiles.push_back(value(nameOf(axes.back()) + "_tile", front - weighted(tiling.front, tiles)));
    if (axes.size() > 2) test(between(0, tiles.back(), lasts.back()));
    return tiles;
  }

  static Formula cornerOf(const Tiling::Axis &axis, const Formula &tile,
                          llvm::ArrayRef<Formula> points) {
    return tile * axis.size + axis.offset + weighted(axis.shear, points);
  }

  /// A team takes the fronts inside its tile one after another, with a thread for each point.
  void addSteps(const Tiling &tiling, llvm::ArrayRef<Formula> tiles) {
    scaffold.pointsInTurn = tiling.axes.back().size;
    Formula step = add(Kind::Steps, "tile_step", 0, scaffold.pointsInTurn);
    llvm::ArrayRef across = llvm::ArrayRef(tiling.axes).drop_back();
    beginLevel(llvm::count_if(across, [](const Tiling::Axis &axis) { return axis.size > 1; }));
    std::vector<Formula> points;
    scaffold.threads = 1;
    for (auto [axis, tiled] : llvm::zip(axes, across)) {
      points.push_back(tiled.size > 1 ? loop(nameOf(axis) + "_point", 0, tiled.size) : 0);
      scaffold.threads *= tiled.size;
    }
    points.push_back(step);

    Formula isInside = 1;
    for (auto [axis, tiled, tile, point, count] :
         llvm::zip(axes, tiling.axes, tiles, points, counts)) {
      const Formula &turn =
          turns.emplace_back(value(nameOf(axis) + "_turn", cornerOf(tiled, tile, points) + point));
      if (tiled.reach > 0) isInside = isInside && lessEqual(0, turn);
      if (tiled.size > 1) isInside = isInside && less(turn, count);
    }
    test(isInside);
    for (size_t at = 0; at < axes.size(); ++at) addCounter(at);
  }

  /// A core takes the points of its tile in their old order.
  void addRows(const Tiling &tiling, llvm::ArrayRef<Formula> tiles) {
    std::vector<Formula> points;
    for (auto [axis, tiled, tile, count] : llvm::zip(axes, tiling.axes, tiles, counts)) {
      std::string stem = nameOf(axis);
      Formula corner = value(stem + "_corner", cornerOf(tiled, tile, points)), turn = corner;
      if (tiled.size > 1) {
        Formula end = value(stem + "_end", minimum(corner + tiled.size, count));
        turn = loop(stem + "_turn", tiled.reach > 0 ? maximum(corner, 0) : corner, end);
      }
      points.push_back(turn - corner);
      turns.push_back(turn);
      addCounter(turns.size() - 1);
      scaffold.pointsInTurn *= tiled.size;
    }
  }

  Formula counterAt(size_t at) const { return origins[at] + turns[at] * axes[at].step; }

  void addCounter(size_t at) {
    const Loop &own = *axes[at].loop;
    if (!axes[at].isRectangular) test(inTurns(rangeOf(at)));
    if (mentions(*own.stmt->body, *own.counter->variable))
      scaffold.lines.push_back({.kind = Kind::Counter,
                                .value = counterAt(at),
                                .loop = own.stmt,
                                .counter = own.counter->variable});
    else
      scaffold.lines.push_back({.kind = Kind::Counter, .loop = own.stmt});
  }

  /// The parts of the loop's range that its box does not imply.
  Formula rangeOf(size_t at) const {
    std::vector<Formula> parts = conjunctsOf(axes[at].loop->range);
    Formula turn = (*axes[at].loop->index - axes[at].origin) * axes[at].step;
    std::erase_if(parts, [&](const Formula &part) {
      return draft.context.solver.implies(between(0, turn, axes[at].count - 1), part);
    });
    return allOf(parts);
  }

  Formula inTurns(const Formula &formula) {
    return formula.substitute([&](const Symbol &symbol) -> std::optional<Formula> {
      for (auto [at, axis] : llvm::enumerate(axes))
        if (axis.loop->index == &symbol) return counterAt(at);
      return draft.hoisted(symbol, "loop_bound");
    });
  }

  void addBlocks() {
    Shape &shape = kernel.shape;
    Formula row, rows = 1;
    for (size_t at = 0; at + 1 < axes.size(); ++at) {
      row = row * counts[at] + turns[at];
      rows = rows * counts[at];
      draft.require(less(0, axes[at].count));
    }
    shape.rows = draft.hoisted(rows, "row_count");
    add(Kind::Value, "row_number", row);
    shape.block = scaffold.lines.back().name;
    auto keep = [&](const std::string &name) {
      draft.extraTransfers.push_back({{.length = *shape.rows}, Transfer::Direction::InOut, name});
    };
    for (const SelectionPlan &selection : shape.selections) keep(selection.flags);
    for (const Partial &partial : shape.partials) keep(partial.results);
  }

  Draft &draft;
  Kernel &kernel;
  Scaffold &scaffold;
  llvm::ArrayRef<Axis> axes;
  std::vector<Formula> counts, origins, turns;
  bool isLevelNext = false;
};

/// What a row has selected is stored at the end of the body, and compared without the arrays.
bool canSelectByRows(const Shape &shape, const Stmt &innermost) {
  return shape.selections.empty() || (!shape.readsDataAfter() && !isContinued(innermost));
}

} // namespace

std::optional<Obstacle> checkBand(const Nest &nest, llvm::ArrayRef<Axis> axes) {
  for (const Axis &axis : axes) {
    const Stmt &loop = *axis.loop->stmt;
    if (auto obstacle = checkPlace(loop)) return obstacle;
    if (!startsCounter(*axis.loop) || !canEditBody(loop) ||
        axis.loop->counter->variable->type->isEnum)
      return Obstacle{
          "loop-form", "a header of its nest cannot be replaced", {{loop.keyword, "here"}}};
  }
  // The counters and the prologues come to share one scope.
  std::set<std::string> names;
  for (const Variable *variable : nest.declared)
    if (nest.root().stmt->contains(variable->declaration) &&
        !axes.back().loop->stmt->body->contains(variable->declaration) &&
        !names.insert(variable->name).second)
      return Obstacle{"source-form",
                      "its loops declare " + quote(variable->name) + " twice",
                      {{variable->span, "here"}}};
  return std::nullopt;
}

std::optional<Obstacle> chooseScaffold(Draft &draft) {
  const patterns::Verdict &verdict = draft.verdict;
  llvm::ArrayRef axes = verdict.band()->axes;
  // A host's cores have enough to share in the outermost loop.
  if (verdict.split && !offloads(draft.kernel.target)) axes = axes.take_front();
  addSelections(draft);
  if (auto obstacle = checkBand(draft.nest(), axes)) return obstacle;
  if (auto obstacle = checkLocalNames(draft.kernel.shape)) return obstacle;
  if (!canSelectByRows(draft.kernel.shape, *axes.back().loop->stmt))
    return Obstacle{"reduction-form", "its fronts cannot keep track of the best iteration"};

  if (verdict.split) {
    for (const Axis &axis : axes) draft.require(less(0, axis.count));
    Scaffolder(draft, axes).addSplit(verdict.split->pivots);
    return std::nullopt;
  }
  Scaffolder scaffolder(draft, axes);
  if (std::vector<Level> inner = levelsInsidePoints(draft); !inner.empty()) {
    scaffolder.addFronts();
    addHelpers(draft, inner);
    return std::nullopt;
  }
  std::optional<Tiling> tiling =
      tilingOf(draft.context, draft.nest(), *verdict.wavefront, draft.kernel.target);
  if (!tiling) return Obstacle{"too-complex", "no tiles were found that keep its dependences"};
  scaffolder.addWavefront(*tiling);
  return std::nullopt;
}

} // namespace pwadvise::plan
