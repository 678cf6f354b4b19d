// Finds the array that a CUDA block can keep in shared memory while it runs a wavefront's tile.

#include "plan/Tiling.h"
#include "plan/Tuner.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::plan {
namespace {

using namespace analysis;
using Window = Scaffold::Window;

constexpr int64_t MostReach = 2, MostWindowBytes = 44 << 10;

class WindowFinder {
public:
  WindowFinder(Draft &draft, llvm::ArrayRef<Axis> axes, const Tiling &tiling)
      : draft(draft), axes(axes), rows(axes[axes.size() - 2]), columns(axes.back()),
        tiling(tiling) {}

  std::optional<Window> find() {
    const Nest &nest = draft.nest();
    // The counters run a little beyond their ranges.
    auto mayWrap = [](const Axis &axis) {
      const Type &type = *axis.loop->counter->variable->type;
      return type.bytes < (type.isSigned ? 4 : 8);
    };
    if (nest.loops.size() != axes.size() || mayWrap(rows) || mayWrap(columns) ||
        !nest.failures.empty() || isContinued(*columns.loop->stmt) || !isLong(draft, *columns.loop))
      return std::nullopt;
    for (const auto &[base, accesses] : sharedAccessesIn(nest, nest.root()))
      if (std::optional<Window> window = windowFor(base, accesses)) return window;
    return std::nullopt;
  }

private:
  std::optional<Window> windowFor(const Base &base, const Accesses &accesses) {
    auto written = llvm::find_if(accesses, [&](const Access *access) {
      return access->isWrite && access->domain == columns.loop->domain();
    });
    if (written == accesses.end() || base.depth > 0 || base.rows || base.isUnknown() ||
        mayHaveTwin(draft, base) || !isAddressable(**written))
      return std::nullopt;
    Window window{.base = base, .uses = {{(*written)->place}}};
    std::array<int64_t, 2> reach = {};
    for (const Access *access : accesses) {
      const std::optional<std::array<int64_t, 2>> offset = offsetOf(*access, **written);
      if (!offset || !canBeReplaced(*access) ||
          (access->isWrite && *offset != window.uses[0].offset))
        return std::nullopt;
      window.uses.push_back({access->place, *offset});
      for (auto [most, own] : llvm::zip(reach, *offset)) most = std::max(most, std::abs(own));
    }
    const int64_t cells =
        (tiling.axes.end()[-2].size + 2 * reach[0]) * (tiling.axes.back().size + 2 * reach[1] + 1);
    if (reach == window.uses[0].offset ||
        cells * static_cast<int64_t>((*written)->place->type->bytes) > MostWindowBytes)
      return std::nullopt;
    window.name = draft.declare(base.name() + "_window").name;
    return window;
  }

  /// Whether its address follows from the counters, with no load that could go astray.
  bool isAddressable(const Access &own) const {
    const Type &type = *own.place->type;
    return (type.isIntegral() || type.isFloating()) && own.follows(*rows.loop) &&
           own.follows(*columns.loop) && isPure(*own.place) && !mayTrap(*own.place) &&
           llvm::none_of(own.path,
                         [](const Step &step) {
                           return step.index.mentions(isVarying) ||
                                  (step.field && step.field->sharesStorage);
                         }) &&
           !anyExpr(*own.place,
                    [&](const Expr &part) {
                      return part.variable &&
                             draft.kernel.loop().contains(part.variable->declaration) &&
                             llvm::none_of(axes, [&](const Axis &axis) {
                               return axis.loop->counter->variable == part.variable;
                             });
                    }) &&
           llvm::all_of(draft.nest().accesses, [&](const Access &other) {
             auto isOther = [&](const Expr &part) { return &part == other.place; };
             return other.place == own.place || !anyExpr(*own.place, isOther) || isSettled(other);
           });
  }

  /// Whether a part of an address is a counter, or the same all through the nest.
  bool isSettled(const Access &part) const {
    return draft.nest().invariants.contains(part.place) ||
           (part.base.isScalarVariable() &&
            (draft.isSteady(*part.base.object) || llvm::any_of(axes, [&](const Axis &axis) {
               return axis.loop->counter->variable == part.base.object;
             })));
  }

  bool canBeReplaced(const Access &access) const {
    const Stmt &body = *columns.loop->stmt->body;
    bool isAddressed = false;
    forEachExpr(body, [&](const Expr &expr) {
      isAddressed |= expr.is(Expr::Kind::Address) && expr[0].span.overlaps(access.place->span);
    });
    return !isAddressed && !access.call && access.place->span.exact && isPure(*access.place) &&
           body.span.contains(access.place->span);
  }

  /// The place in the tile of the point whose own element `access` is.
  std::optional<std::array<int64_t, 2>> offsetOf(const Access &access, const Access &own) const {
    for (int64_t down = -MostReach; down <= MostReach; ++down)
      for (int64_t right = -MostReach; right <= MostReach; ++right) {
        auto path = own.path;
        for (Step &step : path)
          for (auto [axis, turns] : {std::pair(&rows, down), {&columns, right}})
            step.index = step.index.substitute(*axis->loop->index,
                                               *axis->loop->index + Formula(axis->step) * turns);
        if (path == access.path)
          return std::array{down, right - tiling.axes.back().shear.back() * down};
      }
    return std::nullopt;
  }

  Draft &draft;
  const llvm::ArrayRef<Axis> axes;
  const Axis &rows, &columns;
  const Tiling &tiling;
};

} // namespace

std::optional<Window> windowFor(Draft &draft, llvm::ArrayRef<Axis> axes, const Tiling &tiling) {
  const bool isFlat = llvm::all_of(llvm::ArrayRef(tiling.axes).drop_back(2),
                                   [](const Tiling::Axis &axis) { return axis.size == 1; });
  if (draft.kernel.target != Target::Cuda || !draft.tuning || !draft.tuning->usesTeamMemory ||
      !isFlat)
    return std::nullopt;
  return WindowFinder(draft, axes, tiling).find();
}

} // namespace pwadvise::plan
