#pragma once

#include "model/Target.h"
#include "patterns/Wavefront.h"
#include "plan/Kernel.h"

namespace pwadvise::plan {

/// Tiles of a wavefront. Each is a box of *points*, sheared so that dependences lead only from
/// earlier tiles to later ones. Along each axis, the turn of a point in a tile is
///
///   size * tile + shear * (the points along the axes before) + point
///
/// On a device the last axis is sheared so far that its point numbers the fronts inside the tile.
struct Tiling {
  struct Axis {
    int64_t size;
    analysis::Factors shear;
    int64_t offset = 0; ///< Added too, so that no shear carries the first tile past turn 0.
    int64_t reach = 0;  ///< How far the shear, with that, can pull a turn back.
  };
  std::vector<Axis> axes;
  analysis::Factors front; ///< Tiles whose numbers have one sum by these are independent.
};

/// Fails unless the tiles, and the order within them, are proved to keep every dependence.
std::optional<Tiling> tilingOf(analysis::Context &context, const analysis::Nest &nest,
                               const patterns::Wavefront &wavefront, Target target);

/// The array that a CUDA block is to keep in shared memory, if any.
std::optional<Scaffold::Window> windowFor(Draft &draft, llvm::ArrayRef<analysis::Axis> axes,
                                          const Tiling &tiling);

} // namespace pwadvise::plan
