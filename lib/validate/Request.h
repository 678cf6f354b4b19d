#pragma once

#include "model/Target.h"

#include <optional>
#include <string>
#include <vector>

namespace pwadvise::validate {

/// One source file of the program, and how it is compiled.
struct Source {
  std::string path;               ///< Absolute. The original is read from here.
  std::string directory;          ///< Relative paths in `flags` start here.
  std::vector<std::string> flags; ///< The user's own: no compiler name, input, `-c` or `-o`.
  bool isCxx = false;
  std::optional<std::string> rewritten; ///< The new text, if the file changed.
};

enum class DeviceChoice { Auto, Gpu, Host };

/// What to validate, and how.
struct Request {
  Target target = Target::OmpTarget;
  std::vector<Source> sources;
  DeviceChoice device = DeviceChoice::Auto;
  std::string runArguments; ///< Split into words as a shell would, with no expansion.
  std::optional<double> relativeTolerance;
  std::optional<double> absoluteTolerance;
  std::vector<std::string> ignored; ///< Regular expressions for output that is not compared.
  std::optional<double> timeLimitSeconds;
};

} // namespace pwadvise::validate
