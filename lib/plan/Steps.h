#pragma once

#include "plan/Kernel.h"

namespace pwadvise::plan {

/// A step at which compilers' arithmetic on an `int` counter may overflow.
inline constexpr int64_t LongStep = 4096;

/// Whether a directive can be put on the loop: `for (i = a; i < b; i += c)`, written out in the
/// file.
std::optional<Obstacle> checkHeader(const analysis::Loop &loop, Target target);

/// Whether the text of the loop means the same under a directive, and under any flags.
std::optional<Obstacle> checkText(const Draft &draft);

/// Whether the target's compilers can build everything that the loop does. Lists the routines.
std::optional<Obstacle> checkBody(Draft &draft);

/// Decides which loops of the nest are spread over the threads.
std::optional<Obstacle> chooseLevels(Draft &draft);

/// Replaces `lastprivate` on a device.
std::optional<Obstacle> chooseLastValues(Draft &draft);

/// Decides between atomic updates and private copies.
std::optional<Obstacle> chooseReductions(Draft &draft);

/// Takes members, references and containers out of the loop, where a device cannot use them.
std::optional<Obstacle> chooseAliases(Draft &draft);

/// Decides what is copied to the device and back.
std::optional<Obstacle> chooseTransfers(Draft &draft);

} // namespace pwadvise::plan
