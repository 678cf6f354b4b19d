#pragma once

#include "plan/Plan.h"

namespace pwadvise::plan {

/// What the names of a file's CUDA companion and of its launchers begin with: `heat` for heat.c,
/// and `heat_2` if that has been rewritten before.
std::string companionStemOf(const SourceFile &file);

/// The macro that is the first argument of each of those launchers.
std::string launchMacroOf(const SourceFile &file);

/// Whether kernels can be written for all the copies of one loop, and the host tell them apart.
std::optional<Obstacle> checkInstances(const std::vector<Kernel> &kernels);

/// Gives each CUDA kernel a launcher. Twins share one.
void nameLaunchers(Plan &plan);

} // namespace pwadvise::plan
