#pragma once

#include "validate/Hardware.h"
#include "validate/Job.h"
#include "validate/Settings.h"

// Runs behind the user's `--launcher`, which is given a bundle's runner to start, not the program:
//
//   srun --gpus=1 BUNDLE/run --rank FOLDER
//
// Each rank reads the job from FOLDER, performs it, and leaves its own record there. So the
// program's environment never reaches the launcher, the launcher's messages and its time in the
// queue are not taken for the program's, and no two ranks write to one file.

namespace pwadvise::validate {

constexpr const char *rankOption = "--rank";

/// Where to keep what the programs must see: a folder that compute nodes share, if there is a
/// launcher.
Path scratchParent(const Settings &settings);

/// Performs `job` through the launcher. The record has the ranks' output one after another, the sum
/// of their counts, and the longest of their times. Throws `Stop` if the launcher itself fails.
Record performOnRanks(Job job, const Settings &settings, const Path &runner);

/// The GPUs that the programs will see. A launcher is asked only once, since that takes a job.
std::vector<Gpu> gpusFor(const Settings &settings, const Path &runner);

/// The part of one rank. Returns its exit status.
int serveAsRank(const Path &folder);

} // namespace pwadvise::validate
