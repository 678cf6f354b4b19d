#include "validate/Run.h"

#include "validate/Checks.h"
#include "validate/Judge.h"
#include "validate/Launcher.h"
#include "validate/Ranks.h"
#include "validate/Standings.h"
#include "validate/Stop.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace pwadvise::validate {
namespace {

using Role = Standing::Role;

// Two origins for the simulated clock, which differ in every field of a date and a time. Both are
// in the past, so that waiting until a simulated moment takes no time. They lie between the same
// powers of two in any decimal unit, so that durations computed in floating point round alike.
constexpr long firstOrigin = 1'160'000'000;
constexpr long secondOrigin = 1'234'567'890;

void requireGpu(Place place, const std::vector<Gpu> &gpus) {
  if (place == Place::Gpu && gpus.empty())
    throw Stop{Verdict::NotRun, "the programs were built for an NVIDIA GPU, and none is visible"};
}

/// Holds each entrant up to the same runs of the original.
class Trial {
public:
  Trial(const Path &bundle, const Manifest &manifest, std::vector<Gpu> gpus)
      : manifest(manifest), gpus(std::move(gpus)), launcher(bundle, manifest) {}

  /// Comes before the rest. Returns its timing.
  Timing runOriginal(int runs) {
    std::vector<Timing> timings;
    while (runs-- > 0) {
      Launched launched = launcher.run(entry::original, Place::HostThreads);
      seen.original = std::move(launched.process);
      if (seen.original.ending != Ending::Exited)
        throw Stop{Verdict::Inconclusive, "the original " + describeEnding(seen.original),
                   seen.original.errors};
      timings.push_back(launched.timing);
    }
    return medianOf(timings);
  }

  /// Judges every run, and stops at one that fails. Adds to `timings` those that have times.
  Outcome runEntrant(std::size_t number, int runs, std::vector<Timing> &timings) {
    const Entrant &entrant = manifest.entrants[number];
    if (!entrant.failure.empty())
      throw Stop{entrant.isReference ? Verdict::NotRun : Verdict::Failed, entrant.failure};
    requireGpu(entrant.place, gpus);
    Outcome outcome;
    for (int run = 0; run < runs && outcome.verdict != Verdict::Failed; run++) {
      Launched launched = launcher.run(manifest.fileOf(number, entry::rewritten), entrant.place);
      observe(launched, entrant);
      if (run == 0) seen.baseline = runBaseline(number);
      Outcome latest = judge(seen, entrant, manifest.settings);
      if (latest.times) timings.push_back(launched.timing);
      if (run == 0 || latest.verdict != Verdict::Passed) outcome = std::move(latest);
    }
    return outcome;
  }

  /// Goes on from the one run of a validation, if that has left anything to look into.
  Outcome check(Outcome outcome, const std::optional<CheckList> &list) {
    if (!list || seen.rewritten.ending == Ending::TimedOut ||
        (!outcome.execution && outcome.verdict != Verdict::Failed))
      return outcome;
    auto rejudge = [&](const Settings &settings, const Finished *process) {
      Observations own = seen;
      if (process) own.rewritten = *process;
      return judge(own, manifest.entrants.front(), settings);
    };
    return deepen(std::move(outcome), *list, launcher, manifest, rejudge);
  }

  /// Takes the times of kernels and copies from further runs. They vary less, so fewer will do.
  void addProfile(std::size_t number, int runs, Timing &timing) {
    std::vector<Timing> timings;
    for (int run = 0; run < runs; run += 2)
      timings.push_back(launcher.profile(manifest.fileOf(number, entry::rewritten)).timing);
    Timing profiled = medianOf(timings);
    timing.kernels = profiled.kernels;
    timing.copies = profiled.copies;
    timing.byKernel = std::move(profiled.byKernel);
  }

private:
  void observe(Launched &launched, const Entrant &entrant) {
    seen.rewritten = std::move(launched.process);
    seen.counters = launched.counters;
    seen.deviceName = entrant.place == Place::Gpu && seen.counters.device < gpus.size()
                          ? gpus[seen.counters.device].name
                          : launched.processor;
    if (seen.rewritten.ending == Ending::Exited && !std::exchange(isRepeated, true))
      repeatOriginal();
  }

  void repeatOriginal() {
    // Each step is longer than any real duration, and long enough to change a count of minutes.
    const long step = 62 + 2 * static_cast<long>(seen.original.seconds);
    const auto runFrom = [&](long origin) {
      const std::string clock = llvm::formatv("{0} {1}", origin, step);
      return launcher.run(entry::original, Place::HostThreads, clock).process;
    };
    seen.simulated = runFrom(firstOrigin);
    const bool steady = seen.simulated.output == seen.original.output &&
                        seen.simulated.errors == seen.original.errors &&
                        seen.simulated.files == seen.original.files;
    seen.shifted =
        steady || seen.simulated.ending != Ending::Exited ? seen.simulated : runFrom(secondOrigin);
  }

  PwadviseCounters runBaseline(std::size_t number) {
    const Path program = manifest.fileOf(number, entry::baseline);
    if (!launcher.has(program)) return {};
    const Launched baseline = launcher.run(program, manifest.entrants[number].place);
    if (baseline.process.ending != Ending::Exited)
      throw Stop{Verdict::Inconclusive,
                 "with its own directives enabled, the original " +
                     describeEnding(baseline.process),
                 baseline.process.errors};
    return baseline.counters;
  }

  const Manifest &manifest;
  const std::vector<Gpu> gpus;
  Launcher launcher;
  Observations seen;
  bool isRepeated = false;
};

/// A benchmark is as good as its worst row.
Outcome worstOf(const std::vector<Outcome> &outcomes, const Manifest &manifest) {
  for (Verdict verdict : {Verdict::Failed, Verdict::NotRun, Verdict::Inconclusive})
    for (auto [outcome, entrant] : llvm::zip(outcomes, manifest.entrants))
      if (outcome.verdict == verdict) {
        Outcome worst = outcome;
        worst.summary.insert(0, entrant.name + ": ");
        worst.times.reset();
        return worst;
      }
  Outcome all = {Verdict::Passed, "every version gives the same answer"};
  for (const Outcome &outcome : outcomes) {
    if (!all.execution || all.execution->place != Place::Gpu) all.execution = outcome.execution;
    for (const std::string &note : outcome.notes)
      if (!llvm::is_contained(all.notes, note)) all.notes.push_back(note);
  }
  return all;
}

Outcome runContest(Trial &trial, const Manifest &manifest, const Progress &progress) {
  const int runs = manifest.settings.runs;
  progress("running the original");
  std::vector<Standing> standings = {
      {.name = "sequential",
       .role = Role::Original,
       .verdict = Verdict::Passed,
       .timing = trial.runOriginal(manifest.goal == Goal::Benchmark ? runs : 1)}};
  std::vector<Outcome> outcomes;
  for (std::size_t number = 0; number < manifest.entrants.size(); number++) {
    const Entrant &entrant = manifest.entrants[number];
    progress(llvm::formatv("running {0} ({1} of {2})", entrant.name, number + 1,
                           manifest.entrants.size()));
    std::vector<Timing> timings;
    const Outcome &outcome =
        outcomes.emplace_back(caught([&] { return trial.runEntrant(number, runs, timings); }));
    standings.push_back({entrant.name, entrant.isReference ? Role::Reference : Role::Rewrite,
                         outcome.verdict, outcome.summary, outcome.execution});
    if (timings.empty() || outcome.verdict == Verdict::Failed) continue;
    Timing &timing = standings.back().timing.emplace(medianOf(timings));
    if (entrant.place == Place::Gpu) trial.addProfile(number, runs, timing);
  }

  const Standing *fastest = manifest.goal == Goal::Tuning ? fastestOf(standings) : nullptr;
  Outcome result = fastest ? outcomes[fastest - &standings[1]] : worstOf(outcomes, manifest);
  if (fastest) result.fastest = fastest->name;
  result.notes.push_back(
      llvm::formatv("the table has the medians of {0} run{1}, without the GPU's start-up", runs,
                    runs == 1 ? "" : "s"));
  if (llvm::any_of(standings, [](const Standing &each) {
        return each.execution && each.execution->place == Place::Gpu && each.timing &&
               !each.timing->kernels;
      }))
    result.notes.emplace_back("kernel times need libcupti.so, which the CUDA toolkit has");
  if (!manifest.settings.timer.empty() && !standings.front().timing->own)
    result.notes.emplace_back("no line of the original's output matches --timer");
  result.standings = std::move(standings);
  return result;
}

} // namespace

Outcome runBundle(const Path &bundle, const Manifest &manifest, const Progress &progress) {
  if (!exists(bundle / entry::libraries / clockLibrary))
    throw Stop{Verdict::NotRun, (bundle / entry::libraries).string() + " is missing or incomplete"};
  const auto isForGpu = [](const Entrant &entrant) { return entrant.place == Place::Gpu; };
  const std::vector<Gpu> gpus = llvm::any_of(manifest.entrants, isForGpu)
                                    ? gpusFor(manifest.settings, bundle / entry::runner)
                                    : std::vector<Gpu>();
  if (llvm::all_of(manifest.entrants, isForGpu)) requireGpu(Place::Gpu, gpus);

  Trial trial(bundle, manifest, gpus);
  if (manifest.goal != Goal::Validation) return runContest(trial, manifest, progress);
  trial.runOriginal(1);
  std::vector<Timing> unused;
  return trial.check(trial.runEntrant(0, 1, unused), readCheckList(bundle));
}

} // namespace pwadvise::validate
