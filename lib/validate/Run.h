#pragma once

#include "validate/Manifest.h"

namespace pwadvise::validate {

/// Runs the programs in `bundle`, and judges what they did. To be called under `guarded`.
Outcome runBundle(const Path &bundle, const Manifest &manifest, const Progress &progress);

} // namespace pwadvise::validate
