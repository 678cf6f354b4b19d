#include "validate/Launcher.h"

#include "validate/Ranks.h"
#include "validate/Stop.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <cstdlib>
#include <cxxabi.h>
#include <memory>

namespace fs = std::filesystem;

namespace pwadvise::validate {
namespace {

/// The status with which the dynamic loader gives up on a missing library.
constexpr int loaderFailure = 127;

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

/// With the C++ library's demangler, since LLVM's would add 200 kB to each bundle.
std::string demangled(const std::string &symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  const std::unique_ptr<char, decltype(&std::free)> name(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), &std::free);
  return name ? name.get() : symbol;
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
    if (line.empty()) continue;
    // Each rank lists its kernels.
    const std::string name = demangled(line.ltrim().str());
    auto kernel = std::ranges::find(timing.byKernel, name, &KernelTime::name);
    if (kernel == timing.byKernel.end()) kernel = timing.byKernel.insert(kernel, {name});
    kernel->launches += count;
    kernel->seconds += seconds;
  }
}

} // namespace

Launcher::Launcher(const Path &bundle, const Manifest &manifest)
    : bundle(fs::absolute(bundle)), settings(manifest.settings), scratch(scratchParent(settings)),
      stage(this->bundle, manifest, scratch.path() / "files") {
  // By way of a link, since a search path cannot hold a name with a colon in it.
  fs::create_symlink(this->bundle / entry::libraries, libraries());

  common.loaderPrefixes = {{"LD_LIBRARY_PATH", libraries()}, {"LD_PRELOAD", clockLibrary}};
  common.isTimed = manifest.goal != Goal::Validation;
  Command &command = common.command;
  command.timeLimitSeconds = settings.timeLimit();
  if (!settings.input.empty()) command.input = fs::absolute(settings.input);
  command.environment = {{"CUDA_CACHE_PATH", scratch.path() / "cuda-cache"},
                         {"PWADVISE_CLOCK", ""}};
  for (llvm::StringRef setting : settings.environment) {
    const auto [name, value] = setting.split('=');
    command.environment[name.str()] = value;
  }
}

Launched Launcher::run(const Path &program, Place place, const std::string &clock) {
  Job job = common;
  job.command.environment["PWADVISE_CLOCK"] = clock;
  return launch(std::move(job), program, place);
}

Launched Launcher::profile(const Path &program) {
  Job job = common;
  job.command.environment["CUDA_INJECTION64_PATH"] = libraries() / profileLibrary;
  return launch(std::move(job), program, Place::Gpu);
}

Launched Launcher::watch(const Path &program, Place place, const Watch &watch) {
  fs::remove_all(findings());
  fs::create_directory(findings());
  Job job = common;
  Command &command = job.command;
  command.environment[PWADVISE_FINDINGS_VARIABLE] = findings();
  for (const auto &[name, value] : watch.environment)
    (job.loaderPrefixes.contains(name) ? job.loaderPrefixes : command.environment)[name] = value;
  command.timeLimitSeconds = watch.timeLimitSeconds.value_or(command.timeLimitSeconds);
  return launch(std::move(job), program, place, watch.tool);
}

Launched Launcher::launch(Job job, const Path &program, Place place,
                          const std::vector<std::string> &tool) {
  stage.set(job, program, tool);
  Environment &environment = job.command.environment;
  if (place == Place::HostFallback) environment["ACC_DEVICE_TYPE"] = "host";
  // The runtime would say that the processor has fewer threads than a directive asks for.
  if (place == Place::HostDevice) environment["KMP_WARNINGS"] = "0";

  Record record = settings.launcher.empty() ? perform(job)
                                            : performOnRanks(job, settings, bundle / entry::runner);
  throwIfInterrupted();
  requireLoaded(record.process);
  Launched launched = {std::move(record.process), record.counters, {}, record.processor};
  launched.process.files = stage.writtenFiles();
  const double busy = 1e-9 * static_cast<double>(launched.counters.nanoseconds);
  launched.timing.whole = busy > 0 ? busy : launched.process.seconds;
  if (!settings.timer.empty())
    launched.timing.own = printedSeconds(launched.process, settings.timer);
  addProfile(launched.timing, record.profile);
  return launched;
}

} // namespace pwadvise::validate
