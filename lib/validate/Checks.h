#pragma once

#include "validate/CheckList.h"
#include "validate/Launcher.h"

#include <llvm/ADT/STLFunctionalExtras.h>

namespace pwadvise::validate {

/// Judges the plain run again, with other settings.
using Rejudge = llvm::function_ref<Outcome(const Settings &)>;

/// Runs the checks of a validation whose plain run has given `outcome`, and revises that.
Outcome deepen(Outcome outcome, const CheckList &list, Launcher &launcher, const Manifest &manifest,
               Rejudge rejudge);

} // namespace pwadvise::validate
