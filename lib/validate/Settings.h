#pragma once

#include "validate/Outcome.h"

#include <array>
#include <functional>
#include <optional>
#include <string>
#include <vector>

namespace pwadvise::validate {

enum class Goal {
  Validation, ///< Of one rewrite, in one run.
  Tuning,     ///< Of several rewrites, to find the fastest that passes.
  Benchmark,  ///< Of several rewrites, which must all pass.
};

/// The user's options for running and comparing, as given. A bundle records them, and its runner
/// can change them.
struct Settings {
  std::string runArguments; ///< Split into words as a shell would, with no expansion.
  std::optional<double> relativeTolerance;
  std::optional<double> absoluteTolerance;
  std::vector<std::string> ignored; ///< Regular expressions for output that is not compared.
  std::optional<double> timeLimitSeconds;
  int runs = 3;      ///< Of each program, unless the goal is a validation.
  std::string timer; ///< A regular expression whose group is the seconds that a program prints.
  std::vector<std::string> skipped; ///< The names of checks that are not to run.
  int executions = 3;               ///< Of each region, that are compared with the original loop's.

  std::string runCommand; ///< Shell text that runs what the user's own build has made.
  std::string input;      ///< The file that is standard input, if any.
  std::vector<std::string> environment;   ///< NAME=VALUE; a later one overrides an earlier.
  std::vector<std::string> comparedFiles; ///< Relative to where the program runs.
  std::string launcher;                   ///< Split into words, as `runArguments` is.
  std::string scratch; ///< Where programs run. It is one machine's, so no bundle records it.

  Tolerance tolerance() const;
  double timeLimit() const { return timeLimitSeconds.value_or(300); }
};

/// Is told of each step of a tuning or a benchmark, as it begins.
using Progress = std::function<void(const std::string &)>;

/// What is wrong with `settings`, if anything, in terms of the command line.
std::optional<std::string> checkSettings(const Settings &settings);

} // namespace pwadvise::validate
