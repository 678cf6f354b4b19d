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

/// Declares a name with the type of a variable.
using Declarer = std::function<std::string(const Variable &, const std::string &name)>;

/// `inKernel` is for the lines inside the loops, if those are to stand in another file.
ShapeText textOf(const plan::Kernel &kernel, const Layout &layout, const Declarer &inKernel = {});

} // namespace pwadvise::emit
