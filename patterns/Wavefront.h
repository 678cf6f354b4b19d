#pragma once

#include "patterns/Band.h"

namespace pwadvise::patterns {

/// A band whose every loop carries a dependence, and whose fronts do not.
struct Wavefront {
  Band band;
  analysis::Distances distances;
  std::vector<analysis::Formula> byDependence; ///< The conditions that make up `distances`.
  analysis::Factors front; ///< Points whose turns have one sum by these are independent.
};

std::optional<Wavefront> wavefrontOf(analysis::Context &context, const analysis::Nest &nest,
                                     const Options &options);

/// What is the same all over a front, in the program's own counters: `2 * i + j`.
std::string frontTextOf(const Wavefront &wavefront);

} // namespace pwadvise::patterns
