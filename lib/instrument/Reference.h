#pragma once

#include "analysis/Stretch.h"
#include "analysis/Survey.h"
#include "instrument/Pragmas.h"
#include "restructure/Rewriting.h"

namespace pwadvise::instrument {

/// What is known of the code that has replaced some loops.
struct Replacement {
  bool keepsOrder = false;   ///< It reorders no sums.
  bool keepsInsides = false; ///< It reorders none inside an iteration of an outermost loop.

  // If it is one loop, these tell what it may write that the original does not.
  std::vector<Section> outputs;
  restructure::Version *version = nullptr;
  const Stmt *editedLoop = nullptr; ///< In `version`. Null if its text is the original's.
};

/// The code that runs some original loops in a copy of the process, and hands over what they write.
/// lib/validate/runtime/check-calls.h has its outline.
struct Reference {
  std::string text;
  std::vector<analysis::Survey> surveys; ///< They need the support code of a rewrite.
  std::vector<std::string> omitted;      ///< What the loops write that it does not hand over.
};

/// Fails with a clause that says why the loops cannot be run twice.
OrObstacle<Reference> referenceFor(restructure::Version &version,
                                   const std::vector<const Stmt *> &loops,
                                   const Replacement &replacement);

} // namespace pwadvise::instrument
