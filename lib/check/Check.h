#pragma once

#include "analysis/Context.h"
#include "model/Diagnostic.h"

namespace pwadvise::check {

struct Options {
  bool doubtsPointers = false; ///< Those that are not proved apart are reported.
};

/// The defects in the directives of a program, and a remark on each thing that was not checked, in
/// the order of the text.
std::vector<Diagnostic> defectsIn(analysis::Context &context, const Options &options);

/// The edits of as many first fixes as do not touch each other's lines.
std::vector<Edit> compatibleFixesOf(const std::vector<Diagnostic> &defects);

} // namespace pwadvise::check
