#pragma once

#include "validate/CheckList.h"
#include "validate/Launcher.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace pwadvise::validate {

/// Judges the plain run again, with other settings or with another run in its place.
using Rejudge = llvm::function_ref<Outcome(const Settings &, const Finished *)>;

/// Runs the checks of a validation whose plain run has given `outcome`, and revises that.
Outcome deepen(Outcome outcome, const CheckList &list, Launcher &launcher, const Manifest &manifest,
               Rejudge rejudge);

} // namespace pwadvise::validate
