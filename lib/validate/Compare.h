#pragma once

#include "validate/Outcome.h"
#include "validate/Settings.h"

#include <llvm/ADT/StringRef.h>

namespace pwadvise::validate {

/// What was printed on one stream, in each run.
///
/// Besides its real run, the original runs under a simulated clock (runtime/clock.c), which changes
/// every duration that it prints, and under the same clock shifted, which changes none. So what
/// differs between the first two is left out, and what differs between the last two is no duration:
///
///   original    sum 4.25 in  0.01 s, pid 71
///   simulated   sum 4.25 in 62.28 s, pid 72
///   shifted     sum 4.25 in 62.28 s, pid 73
struct Printed {
  llvm::StringRef original;
  llvm::StringRef simulated;
  llvm::StringRef shifted;
  llvm::StringRef rewritten;
  std::string file; ///< Its name, if the stream is a file.
};

/// Compares one stream, and adds what it finds to `comparison`; an earlier difference stands.
///
/// Returns a doubt if the original does not repeat itself well enough for the comparison to mean
/// anything: a decimal that is no duration varies, or the outputs differ and so do the original's
/// own, in their number of lines.
std::optional<std::string> compareStream(Stream stream, const Printed &printed,
                                         const Settings &settings, Comparison &comparison);

/// The same for a file. One with control characters in it is binary, and must agree in every byte.
std::optional<std::string> compareFile(const Printed &written, const Settings &settings,
                                       Comparison &comparison);

} // namespace pwadvise::validate
