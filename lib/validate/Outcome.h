#pragma once

#include "validate/Depth.h"

#include <nlohmann/json_fwd.hpp>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace pwadvise::validate {

enum class Verdict {
  Passed,       ///< Rewritten loops ran where they were meant to, and the answer is the same.
  Failed,       ///< The rewritten program does not build, does not finish, or differs.
  Inconclusive, ///< Programs ran, but showed nothing about the rewrite.
  NotRun,       ///< Something that was needed is missing: a compiler, a GPU, a `main`.
  Bundled,      ///< Built for another machine.
};

/// The name in JSON.
const char *nameOf(Verdict verdict);

/// Where rewritten loops run.
enum class Place {
  Gpu,
  HostDevice,   ///< The processor, as an OpenMP device with memory of its own.
  HostFallback, ///< The processor, in the program's own memory: data clauses do nothing.
  HostThreads,
};

/// The name in JSON: "gpu", "host-device", "host-fallback" or "host-threads".
const char *nameOf(Place place);

/// What was seen to happen inside the rewritten program.
struct Execution {
  Place place = Place::Gpu;
  std::string deviceName;
  std::uint64_t launches = 0; ///< Kernels or parallel regions that the rewrite added.
  unsigned threads = 0;       ///< The largest team, for `Place::HostThreads`.
};

/// Wall-clock times of whole programs, start-up and copies included.
struct Times {
  double originalSeconds = 0;
  double rewrittenSeconds = 0;
};

/// Decimals agree if |a - b| <= absolute + relative * max(|a|, |b|).
struct Tolerance {
  double relative = 1e-6;
  double absolute = 0;
  /// Also accept a step of one in the last of six or more significant digits: the smallest error
  /// can tip the rounding of `%g`.
  bool lastDigit = true;
};

enum class Stream { Output, Error, File };

/// "standard output", "standard error", or the file's name in quotes.
std::string describe(Stream stream, const std::string &file);

/// The first place at which the two programs' outputs disagree.
struct Difference {
  Stream stream = Stream::Output;
  std::size_t line = 0;
  std::optional<std::string> original;  ///< The line; none if the output ended before it.
  std::optional<std::string> rewritten; ///< Likewise.
  std::string reason;
  std::string file; ///< For `Stream::File`. If it is missing or binary, the line is 0.
};

/// A line of the original's output that was left out of the comparison, wholly or in part.
struct Omission {
  enum class Cause { Clock, Varies, Pattern };

  Stream stream = Stream::Output;
  std::size_t line = 0;
  Cause cause = Cause::Clock;
  std::string text; ///< With `<...>` for the parts left out, unless a pattern took the whole line.
  std::string file;
};

struct Comparison {
  Tolerance tolerance;
  std::size_t lines = 0;        ///< Lines that agreed and count as evidence.
  std::size_t numbers = 0;      ///< Numbers on those lines.
  std::size_t nans = 0;         ///< Those of the numbers that are NaN.
  double largestDifference = 0; ///< Relative, among the decimals that agreed.
  std::optional<Difference> difference;
  std::vector<Omission> omissions;
  std::vector<std::string> files; ///< Those that were compared.
  std::size_t bytes = 0;          ///< Of the binary ones that agreed.
};

/// The time that one kernel took on a GPU, in all its launches.
struct KernelTime {
  std::string name;
  std::uint64_t launches = 0;
  double seconds = 0;
};

/// The seconds of one run, or the medians of several.
struct Timing {
  double whole = 0;              ///< Without the start and the shutdown of the device.
  std::optional<double> own;     ///< What the program printed, if there is a `--timer`.
  std::optional<double> kernels; ///< From NVIDIA's profiler, as the next two are.
  std::optional<double> copies;
  std::vector<KernelTime> byKernel;
};

/// How one program did in a tuning or a benchmark.
struct Standing {
  enum class Role { Original, Rewrite, Reference };

  std::string name;
  Role role = Role::Rewrite;
  Verdict verdict = Verdict::NotRun;
  std::string summary;
  std::optional<Execution> execution;
  std::optional<Timing> timing;
};

/// All that a validation found. Parts that it did not get as far as are empty.
struct Outcome {
  Verdict verdict = Verdict::NotRun;
  std::string summary; ///< One clause that gives the reason for the verdict.
  std::optional<Execution> execution;
  std::optional<Times> times;
  std::optional<Comparison> comparison;
  std::vector<std::string> notes;
  std::string log; ///< What a compiler or a crashing program printed.
  std::vector<Standing> standings;
  std::string fastest; ///< The variant that a tuning keeps. The fields above are about that one.
  Depth depth;
};

/// 0 if passed or bundled, 1 if failed, otherwise 3.
int exitStatus(const Outcome &outcome);

/// Whole lines, of which the first gives the verdict.
std::string toText(const Outcome &outcome);

/// The value of the report's key "validation". All its strings are valid UTF-8.
nlohmann::ordered_json toJson(const Outcome &outcome);

} // namespace pwadvise::validate
