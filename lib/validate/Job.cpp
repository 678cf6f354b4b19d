#include "validate/Job.h"

#include "validate/Hardware.h"

#include <llvm/Support/Threading.h>

#include <cstring>

namespace pwadvise::validate {

Record perform(const Job &job) {
  const ScratchFolder scratch;
  const Path counters = scratch.path() / "counters";
  const Path profile = scratch.path() / "profile";
  writeFile(counters, std::string(sizeof(PwadviseCounters), '\0'));
  writeFile(profile, "");

  Command command = job.command;
  command.environment[PWADVISE_COUNTERS_VARIABLE] = counters;
  if (job.isTimed) command.environment[PWADVISE_PROFILE_VARIABLE] = profile;
  // One thread would show nothing.
  if (!std::getenv("OMP_NUM_THREADS") && llvm::hardware_concurrency().compute_thread_count() < 2)
    command.environment.emplace("OMP_NUM_THREADS", "2");
  for (const auto &[name, prefix] : job.loaderPrefixes) {
    const auto [variable, isNew] = command.environment.try_emplace(name);
    if (isNew) variable->second = valueOf(name.c_str());
    variable->second.insert(0, variable->second.empty() ? prefix : prefix + ":");
  }

  Record record = {.process = executeUntilInterrupted(command), .processor = processorName()};
  const std::string bytes = readFile(counters);
  std::memcpy(&record.counters, bytes.data(), std::min(bytes.size(), sizeof record.counters));
  record.profile = readFile(profile);
  return record;
}

} // namespace pwadvise::validate
