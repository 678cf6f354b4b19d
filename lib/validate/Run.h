#pragma once

#include "validate/Manifest.h"

namespace pwadvise::validate {

/// Runs the programs in `bundle`, from a stand-in for the current folder, and judges what they did.
/// To be called under `guarded`.
Outcome runBundle(const Path &bundle, const Manifest &manifest);

} // namespace pwadvise::validate
