#pragma once

#include "emit/Layout.h"
#include "plan/Kernel.h"

namespace pwadvise::emit {

/// The new code of a restructured loop, as plan/Shape.h draws it.
struct ShapeText {
  Lines before;
  std::string blockHeader; ///< Empty if there are no blocks.
  Lines blockStart;
  std::string header; ///< Empty if the loop keeps its own.
  Lines bodyStart;
  std::vector<Edit> edits; ///< In the body.
  Lines blockEnd;
  Lines after;
};

/// The header of a loop over a `long`.
std::string counting(const std::string &counter, const std::string &first, const std::string &end);
/// The statement that folds `part` into `total`.
std::string combining(Operator op, const std::string &total, const std::string &part);

ShapeText textOf(const plan::Shape &shape, const Stmt &loop, const Layout &layout);

} // namespace pwadvise::emit
