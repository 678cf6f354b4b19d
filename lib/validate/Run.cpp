#include "validate/Run.h"

#include "validate/Hardware.h"
#include "validate/Judge.h"
#include "validate/Stop.h"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Threading.h>

#include <cstring>

namespace fs = std::filesystem;

namespace pwadvise::validate {
namespace {

// Two origins for the simulated clock, which differ in every field of a date and a time. Both are
// in the past, so that waiting until a simulated moment takes no time. They lie between the same
// powers of two in any decimal unit, so that durations computed in floating point round alike.
constexpr long firstOrigin = 1'160'000'000;
constexpr long secondOrigin = 1'234'567'890;

/// The status with which the dynamic loader gives up on a missing library.
constexpr int loaderFailure = 127;

std::string prepend(const std::string &item, const char *variable) {
  const char *rest = std::getenv(variable);
  return rest && *rest ? item + ":" + rest : item;
}

/// Runs the programs of one bundle, each in the same surroundings.
class Launcher {
public:
  Launcher(const Path &bundle, const Manifest &manifest) : bundle(fs::absolute(bundle)) {
    // By way of a link, since a search path cannot hold a name with a colon in it.
    const Path libraries = scratch.path() / entry::libraries;
    fs::create_symlink(this->bundle / entry::libraries, libraries);

    common.name = manifest.programName;
    common.arguments = splitWords(manifest.settings.runArguments).value();
    common.timeLimitSeconds = manifest.settings.timeLimit();
    common.environment = {{"LD_LIBRARY_PATH", prepend(libraries, "LD_LIBRARY_PATH")},
                          {"LD_PRELOAD", prepend(clockLibrary, "LD_PRELOAD")},
                          {"CUDA_CACHE_PATH", scratch.path() / "cuda-cache"},
                          {PWADVISE_COUNTERS_VARIABLE, countersFile()}};
    if (manifest.place == Place::HostFallback) common.environment["ACC_DEVICE_TYPE"] = "host";
    // One thread would show nothing.
    if (!std::getenv("OMP_NUM_THREADS") && llvm::hardware_concurrency().compute_thread_count() < 2)
      common.environment["OMP_NUM_THREADS"] = "2";
  }

  /// `clock` is the setting that runtime/clock.c takes, or empty for the real clock.
  Finished run(const char *program, const std::string &clock = "") {
    const Path root = scratch.path() / "files";
    fs::remove_all(root);
    writeFile(countersFile(), std::string(sizeof(PwadviseCounters), '\0'));

    Command command = common;
    command.program = bundle / program;
    command.directory = mirror(fs::current_path(), root);
    command.environment["PWD"] = command.directory;
    command.environment["PWADVISE_CLOCK"] = clock;
    detachFiles(command.directory);
    return execute(command);
  }

  /// What the probe counted in the last run.
  PwadviseCounters counters() const {
    PwadviseCounters counters = {};
    const std::string bytes = readFile(countersFile());
    std::memcpy(&counters, bytes.data(), std::min(bytes.size(), sizeof counters));
    return counters;
  }

private:
  Path countersFile() const { return scratch.path() / "counters"; }

  const Path bundle;
  const ScratchFolder scratch;
  Command common;
};

/// A program that this machine cannot load has shown nothing, for or against the rewrite.
void requireLoaded(const Finished &process) {
  const llvm::StringRef errors = process.errors;
  if ((process.code == loaderFailure && errors.contains("error while loading shared libraries")) ||
      (!process.succeeded() && errors.contains("' not found (required by ")))
    throw Stop{Verdict::NotRun, "this machine lacks a library that the programs need",
               process.errors};
}

void repeatOriginal(Launcher &launcher, Observations &seen) {
  // Each step is longer than any real duration, and long enough to change a count of minutes.
  const long step = 62 + 2 * static_cast<long>(seen.original.seconds);
  const auto runFrom = [&](long origin) {
    return launcher.run(entry::original, llvm::formatv("{0} {1}", origin, step));
  };
  seen.simulated = runFrom(firstOrigin);
  const bool steady = seen.simulated.output == seen.original.output &&
                      seen.simulated.errors == seen.original.errors;
  seen.shifted =
      steady || seen.simulated.ending != Ending::Exited ? seen.simulated : runFrom(secondOrigin);
}

} // namespace

Outcome runBundle(const Path &bundle, const Manifest &manifest) {
  if (!fs::exists(bundle / entry::libraries / clockLibrary))
    throw Stop{Verdict::NotRun, (bundle / entry::libraries).string() + " is missing or incomplete"};
  const std::vector<Gpu> gpus = manifest.place == Place::Gpu ? visibleGpus() : std::vector<Gpu>();
  if (manifest.place == Place::Gpu && gpus.empty())
    throw Stop{Verdict::NotRun, "the programs were built for an NVIDIA GPU, and none is visible"};

  Launcher launcher(bundle, manifest);
  Observations seen;
  seen.original = launcher.run(entry::original);
  requireLoaded(seen.original);
  if (seen.original.ending != Ending::Exited)
    throw Stop{Verdict::Inconclusive, "the original " + describeEnding(seen.original),
               seen.original.errors};

  seen.rewritten = launcher.run(entry::rewritten);
  requireLoaded(seen.rewritten);
  seen.counters = launcher.counters();
  seen.deviceName =
      seen.counters.device < gpus.size() ? gpus[seen.counters.device].name : processorName();

  if (seen.rewritten.ending == Ending::Exited) repeatOriginal(launcher, seen);
  if (fs::exists(bundle / entry::baseline)) {
    const Finished baseline = launcher.run(entry::baseline);
    if (baseline.ending != Ending::Exited)
      throw Stop{Verdict::Inconclusive,
                 "with its own directives enabled, the original " + describeEnding(baseline),
                 baseline.errors};
    seen.baseline = launcher.counters();
  }
  return judge(seen, manifest);
}

} // namespace pwadvise::validate
