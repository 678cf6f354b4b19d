#pragma once

#include "validate/Outcome.h"

#include <optional>
#include <string>
#include <vector>

namespace pwadvise::validate {

/// The user's options for running and comparing, as given. A bundle records them, and its runner
/// can change them.
struct Settings {
  std::string runArguments;
  std::optional<double> relativeTolerance;
  std::optional<double> absoluteTolerance;
  std::vector<std::string> ignored;
  std::optional<double> timeLimitSeconds;

  Tolerance tolerance() const;
  double timeLimit() const { return timeLimitSeconds.value_or(300); }
};

/// What is wrong with `settings`, if anything, in terms of the command line.
std::optional<std::string> checkSettings(const Settings &settings);

} // namespace pwadvise::validate
