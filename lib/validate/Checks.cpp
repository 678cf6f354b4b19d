#include "validate/Checks.h"

#include "validate/Findings.h"
#include "validate/Stop.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/Format.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Program.h>

using llvm::formatv;

namespace pwadvise::validate {
namespace {

using Status = CheckResult::Status;

/// A watched program can be fifty times as slow. It gets this long, or twice the original's time.
constexpr double leastWatchSeconds = 20;

class Checker {
public:
  Checker(const CheckList &list, Launcher &launcher, const Manifest &manifest,
          const Outcome &outcome, Rejudge rejudge)
      : list(list), launcher(launcher), rejudge(rejudge),
        hasPassed(outcome.verdict == Verdict::Passed), settings(manifest.settings),
        place(manifest.entrants.front().place),
        watchSeconds(std::min(
            std::max(leastWatchSeconds, outcome.times ? 2 * outcome.times->originalSeconds : 0),
            settings.timeLimit())) {
    depth.regions = list.regions;
    depth.copiesData = place == Place::Gpu || place == Place::HostDevice;
  }

  Depth run() {
    add(Check::Regions, &Checker::compareRegions);
    add(Check::Races, list.hasKernels ? &Checker::lookForHazards : &Checker::lookForRaces);
    if (place == Place::HostDevice || place == Place::HostFallback)
      add(Check::Fence, &Checker::fence);
    if (place == Place::Gpu) add(Check::Sanitizer, &Checker::sanitize);
    return std::move(depth);
  }

private:
  void add(Check check, CheckResult (Checker::*run)()) {
    CheckResult result;
    const Outcome trouble = caught([&] {
      if (llvm::is_contained(settings.skipped, nameOf(check))) refuse("--skip names it");
      if (list.obstacles.contains(check)) refuse(list.obstacles.at(check));
      result = (this->*run)();
      return Outcome{Verdict::Passed};
    });
    if (trouble.verdict != Verdict::Passed) result = {.detail = trouble.summary};
    result.check = check;
    depth.checks.push_back(std::move(result));
  }

  [[noreturn]] static void refuse(std::string why) { throw Stop{Verdict::NotRun, std::move(why)}; }

  Finished watch(const Path &program, Watch watch) {
    // Each section then has a block of its own.
    watch.environment["LIBOMPTARGET_MEMORY_MANAGER_THRESHOLD"] = "0";
    if (place == Place::HostDevice) watch.environment[PWADVISE_HOST_DEVICE_VARIABLE] = "1";
    return launcher.watch(program, place, watch).process;
  }

  CheckResult compareRegions() {
    const std::string rules =
        formatv("{0} {1} {2:E17} {3:E17}", depth.regions.size(), settings.executions,
                settings.relativeTolerance.value_or(-1), settings.absoluteTolerance.value_or(-1));
    const Finished process = watch(programOf(Check::Regions), {{{PWADVISE_CHECK_VARIABLE, rules}}});
    if (!readRecords(launcher.findings(), depth)) refuse("its program " + describeEnding(process));

    std::vector<Fault> faults;
    std::size_t compared = 0, idle = 0;
    for (Region &region : depth.regions) {
      const PwadviseRegion &record = region.record.value();
      compared += record.compared > 0, idle += record.entered == record.fellBack;
      if (record.differences > 0)
        faults.push_back({formatv("{0}: {1} is {2}, but {3} in the original", region.place(),
                                  record.element, record.rewritten, record.original),
                          &region});
    }
    if (!faults.empty()) return failure(faults);
    if (process.ending != Ending::Exited) refuse("its program " + describeEnding(process));
    if (compared == 0) refuse("no loop could be compared");
    return {.status = Status::Passed,
            .detail = formatv("{0} of {1} compared with the original, from the same inputs{2}",
                              compared, depth.regions.size(),
                              idle > 0 ? formatv("; {0} never ran in parallel", idle).str() : "")};
  }

  /// Archer can miss the end of a parallel region inside another, so each level has its own run.
  CheckResult lookForRaces() {
    CheckResult result = racesAmong("4");
    if (result.status == Status::Passed &&
        llvm::any_of(depth.regions, std::mem_fn(&Region::hasInnerThreads)))
      if (CheckResult inner = racesAmong("1,4"); inner.status != Status::Passed) return inner;
    return result;
  }

  CheckResult racesAmong(const char *threads) {
    // LLVM's own would load the bundle's small libLLVM.
    const auto symbolizer = llvm::sys::findProgramByName("addr2line");
    if (!symbolizer) refuse("addr2line, which binutils has, is not on PATH");
    const std::string options =
        formatv("ignore_noninstrumented_modules=1 exitcode=0 report_signal_unsafe=0 "
                "external_symbolizer_path='{0}' log_path='{1}'",
                *symbolizer, (launcher.findings() / nameOf(Check::Races)).string());
    const Finished process = watch(programOf(Check::Races), {{{"TSAN_OPTIONS", options},
                                                              {"OMP_TOOL_LIBRARIES", archerLibrary},
                                                              {"OMP_NUM_THREADS", threads},
                                                              {"OMP_MAX_ACTIVE_LEVELS", "1"},
                                                              {"OMP_WAIT_POLICY", "passive"},
                                                              {"OMP_TARGET_OFFLOAD", "disabled"}},
                                                             {},
                                                             watchSeconds});
    std::vector<Fault> faults = readRaces(launcher.findings(), depth.regions);
    // The original's own threads are not the rewrite's business.
    std::erase_if(faults, [&](const Fault &fault) {
      return !fault.region &&
             (launcher.has(entry::baseline) || fault.log.find("omp_outlined") == std::string::npos);
    });
    if (faults.empty() && hasFinding(Check::Races, "FATAL"))
      refuse("ThreadSanitizer cannot run here");
    return resultOf(faults, process, "ThreadSanitizer with Archer saw no race");
  }

  CheckResult fence() {
    const Finished process = watch(programOf(Check::Fence), {.timeLimitSeconds = watchSeconds});
    std::vector<Fault> faults = readTrespasses(launcher.findings(), depth.regions);
    // In the plain run, memory that was never copied in may have happened to hold the right values.
    if (faults.empty() && hasPassed && process.ending == Ending::Exited &&
        rejudge(settings, &process).verdict == Verdict::Failed)
      faults.push_back({"the output depends on device memory that nothing has set"});
    return resultOf(faults, process, "kernels touched only what was mapped");
  }

  /// Runs the rewritten program under one of compute-sanitizer's tools, which logs for `check`.
  Finished underSanitizer(Check check, const std::string &option) {
    auto tool = llvm::sys::findProgramByName("compute-sanitizer");
    if (!tool) tool = llvm::sys::findProgramByName("compute-sanitizer", {"/usr/local/cuda/bin"});
    if (!tool) refuse("compute-sanitizer is not on PATH");
    const Path log = launcher.findings() / (nameOf(check) + ".%p");
    return watch(entry::rewritten,
                 {.tool = {*tool, option, "--print-limit=1", "--log-file=" + log.string()},
                  .timeLimitSeconds = watchSeconds});
  }

  CheckResult sanitize() {
    const Finished process = underSanitizer(Check::Sanitizer, "--report-api-errors=no");
    const std::vector<Fault> faults = readInvalidAccesses(launcher.findings(), depth.regions);
    if (faults.empty() && process.ending == Ending::Exited &&
        !hasFinding(Check::Sanitizer, "ERROR SUMMARY: 0 errors"))
      refuse("compute-sanitizer cannot watch programs here");
    return resultOf(faults, process, "compute-sanitizer saw no invalid access");
  }

  CheckResult lookForHazards() {
    const Finished process = underSanitizer(Check::Races, "--tool=racecheck");
    std::vector<Fault> faults;
    for (const std::string &log : filesOf(Check::Races, launcher.findings()))
      if (llvm::StringRef(log).contains("Race reported"))
        faults.push_back({.description = "threads race in a block's shared memory", .log = log});
    if (faults.empty() && process.ending == Ending::Exited &&
        !hasFinding(Check::Races, "RACECHECK SUMMARY: 0 hazards"))
      refuse("compute-sanitizer cannot watch programs here");
    return resultOf(faults, process, "compute-sanitizer saw no race in shared memory");
  }

  bool hasFinding(Check check, const char *text) const {
    return llvm::any_of(filesOf(check, launcher.findings()),
                        [&](llvm::StringRef log) { return log.contains(text); });
  }

  static CheckResult failure(const std::vector<Fault> &faults) {
    for (const Fault &fault : faults)
      if (fault.region) fault.region->isAtFault = true;
    return {
        .status = Status::Failed, .detail = faults.front().description, .log = faults.front().log};
  }

  static CheckResult resultOf(const std::vector<Fault> &faults, const Finished &process,
                              std::string seen) {
    if (!faults.empty()) return failure(faults);
    if (process.ending == Ending::TimedOut)
      seen += formatv(" in the first {0:F0} s; smaller --run-args would let it see all",
                      process.seconds);
    else if (process.ending != Ending::Exited)
      refuse("its program " + describeEnding(process));
    return {.status = Status::Passed, .detail = std::move(seen)};
  }

  const CheckList &list;
  Launcher &launcher;
  const Rejudge rejudge;
  const bool hasPassed; ///< The plain run's output.
  const Settings &settings;
  const Place place;
  const double watchSeconds;
  Depth depth;
};

/// If the original's own sums are less precise than the tolerance, the output cannot meet that.
void allowForSums(Outcome &outcome, const Depth &depth, Settings settings, Rejudge rejudge) {
  double difference = 0;
  for (const Region &region : depth.regions)
    if (region.record) difference = std::max(difference, region.record->sumDifference);
  // What is printed may be a square of the sum, or come from a later execution.
  const double wider = 4 * difference;
  if (outcome.verdict != Verdict::Failed || settings.relativeTolerance ||
      wider <= settings.tolerance().relative)
    return;
  settings.relativeTolerance = wider;
  Outcome second = rejudge(settings, nullptr);
  if (second.verdict != Verdict::Passed) return;
  second.notes.push_back(formatv("the tolerance is widened, since a reordered sum differs by {0} "
                                 "and is right as far as the original's rounding can tell",
                                 llvm::format("%.2g", difference)));
  outcome = std::move(second);
}

} // namespace

Outcome deepen(Outcome outcome, const CheckList &list, Launcher &launcher, const Manifest &manifest,
               Rejudge rejudge) {
  Depth depth = Checker(list, launcher, manifest, outcome, rejudge).run();
  const auto failed = std::ranges::find(depth.checks, Status::Failed, &CheckResult::status);
  if (failed == depth.checks.end()) {
    allowForSums(outcome, depth, manifest.settings, rejudge);
  } else {
    if (outcome.verdict != Verdict::Failed) outcome.summary = failed->detail;
    if (outcome.log.empty()) outcome.log = failed->log;
    outcome.verdict = Verdict::Failed;
  }
  outcome.depth = std::move(depth);
  return outcome;
}

} // namespace pwadvise::validate
