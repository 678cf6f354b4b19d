#include "validate/Launcher.h"

#include "validate/Stop.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/Threading.h>

#include <cstring>

namespace fs = std::filesystem;

namespace pwadvise::validate {
namespace {

/// The status with which the dynamic loader gives up on a missing library.
constexpr int loaderFailure = 127;

std::string prepend(const std::string &item, const char *variable) {
  const char *rest = std::getenv(variable);
  return rest && *rest ? item + ":" + rest : item;
}

void requireLoaded(const Finished &process) {
  const llvm::StringRef errors = process.errors;
  if ((process.code == loaderFailure && errors.contains("error while loading shared libraries")) ||
      (!process.succeeded() && errors.contains("' not found (required by ")))
    throw Stop{Verdict::NotRun, "this machine lacks a library that the programs need",
               process.errors};
}

/// The sum of the seconds on the lines that match `timer`.
std::optional<double> printedSeconds(const Finished &process, const std::string &timer) {
  std::optional<double> total;
  const llvm::Regex pattern(timer);
  llvm::SmallVector<llvm::StringRef> groups;
  for (llvm::StringRef text : {llvm::StringRef(process.output), llvm::StringRef(process.errors)})
    for (llvm::StringRef line : llvm::split(text, '\n'))
      if (double seconds = 0; pattern.match(line, &groups) && !groups[1].getAsDouble(seconds))
        total = total.value_or(0) + seconds;
  return total;
}

/// Reads what runtime/profile.c wrote.
void addProfile(Timing &timing, llvm::StringRef profile) {
  for (llvm::StringRef line : llvm::split(profile, '\n')) {
    std::uint64_t count = 0, nanoseconds = 0;
    if (line.consumeInteger(10, count) || !line.consume_front(" ") ||
        line.consumeInteger(10, nanoseconds))
      continue;
    const double seconds = 1e-9 * static_cast<double>(nanoseconds);
    std::optional<double> &total = line.empty() ? timing.copies : timing.kernels;
    total = total.value_or(0) + seconds;
    if (!line.empty()) timing.byKernel.push_back({llvm::demangle(line.ltrim()), count, seconds});
  }
}

} // namespace

Launcher::Launcher(const Path &bundle, const Manifest &manifest)
    : bundle(fs::absolute(bundle)), timer(manifest.settings.timer) {
  // By way of a link, since a search path cannot hold a name with a colon in it.
  fs::create_symlink(this->bundle / entry::libraries, libraries());

  common.name = manifest.programName;
  common.arguments = splitWords(manifest.settings.runArguments).value();
  common.timeLimitSeconds = manifest.settings.timeLimit();
  common.environment = {{"LD_LIBRARY_PATH", prepend(libraries(), "LD_LIBRARY_PATH")},
                        {"LD_PRELOAD", prepend(clockLibrary, "LD_PRELOAD")},
                        {"CUDA_CACHE_PATH", scratch.path() / "cuda-cache"},
                        {PWADVISE_COUNTERS_VARIABLE, countersFile()}};
  if (manifest.goal != Goal::Validation)
    common.environment[PWADVISE_PROFILE_VARIABLE] = profileFile();
  // One thread would show nothing.
  if (!std::getenv("OMP_NUM_THREADS") && llvm::hardware_concurrency().compute_thread_count() < 2)
    common.environment["OMP_NUM_THREADS"] = "2";
}

Launched Launcher::run(const Path &program, Place place, const std::string &clock) {
  Command command = common;
  command.environment["PWADVISE_CLOCK"] = clock;
  return launch(std::move(command), program, place);
}

Launched Launcher::profile(const Path &program) {
  Command command = common;
  command.environment["PWADVISE_CLOCK"] = "";
  command.environment["CUDA_INJECTION64_PATH"] = libraries() / profileLibrary;
  return launch(std::move(command), program, Place::Gpu);
}

Launched Launcher::watch(const Path &program, Place place, const Watch &watch) {
  fs::remove_all(findings());
  fs::create_directory(findings());
  Command command = common;
  command.environment["PWADVISE_CLOCK"] = "";
  command.environment[PWADVISE_FINDINGS_VARIABLE] = findings();
  for (const auto &[name, value] : watch.environment) command.environment[name] = value;
  command.timeLimitSeconds = watch.timeLimitSeconds.value_or(command.timeLimitSeconds);
  return launch(std::move(command), program, place, watch.tool);
}

Launched Launcher::launch(Command command, const Path &program, Place place,
                          const std::vector<std::string> &tool) {
  const Path root = scratch.path() / "files";
  fs::remove_all(root);
  writeFile(countersFile(), std::string(sizeof(PwadviseCounters), '\0'));
  writeFile(profileFile(), "");

  command.program = bundle / program;
  if (!tool.empty()) {
    command.arguments.insert(command.arguments.begin(), command.program);
    command.arguments.insert(command.arguments.begin(), tool.begin() + 1, tool.end());
    command.program = command.name = tool.front();
  }
  command.directory = mirror(fs::current_path(), root);
  command.environment["PWD"] = command.directory;
  if (place == Place::HostFallback) command.environment["ACC_DEVICE_TYPE"] = "host";
  // The runtime would say that the processor has fewer threads than a directive asks for.
  if (place == Place::HostDevice) command.environment["KMP_WARNINGS"] = "0";
  detachFiles(command.directory);

  Launched launched = {execute(command)};
  requireLoaded(launched.process);
  const std::string bytes = readFile(countersFile());
  std::memcpy(&launched.counters, bytes.data(), std::min(bytes.size(), sizeof launched.counters));
  const double busy = 1e-9 * static_cast<double>(launched.counters.nanoseconds);
  launched.timing.whole = busy > 0 ? busy : launched.process.seconds;
  if (!timer.empty()) launched.timing.own = printedSeconds(launched.process, timer);
  addProfile(launched.timing, readFile(profileFile()));
  return launched;
}

} // namespace pwadvise::validate
