#include "validate/Judge.h"

#include "validate/Compare.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace pwadvise::validate {
namespace {

bool isDevice(Place place) { return place == Place::Gpu || place == Place::HostDevice; }

std::uint64_t launchesIn(Place place, const PwadviseCounters &counters) {
  return isDevice(place) ? counters.onDevice : counters.onHost;
}

std::uint64_t fallbacks(Place place, const Observations &seen) {
  return isDevice(place) ? seen.counters.onHost : 0;
}

/// Nothing is said to have run anywhere unless the probe saw all of it run there.
std::optional<Execution> executionOf(const Observations &seen, Place place) {
  const std::uint64_t all = launchesIn(place, seen.counters);
  const std::uint64_t old = launchesIn(place, seen.baseline);
  if (all <= old || fallbacks(place, seen) > 0) return std::nullopt;
  return Execution{place, seen.deviceName, all - old, seen.counters.threads};
}

std::string whyNoExecution(const Observations &seen, Place place) {
  if (const std::uint64_t count = fallbacks(place, seen))
    return llvm::formatv("the runtime fell back to the host for {0} of {1} launches", count,
                         count + seen.counters.onDevice);
  if (launchesIn(place, seen.baseline) > 0)
    return "no rewritten loop was seen to run: the original's own directives launch as often";
  if (seen.original.code != 0)
    return "no rewritten loop ran, and the original " + describeEnding(seen.original) +
           "; does it need --run-args?";
  return llvm::formatv("no rewritten loop ran in parallel: each was not reached, or {0} kept it "
                       "sequential",
                       place == Place::HostThreads ? "its guard, 'if' clause or OMP_NUM_THREADS=1"
                                                   : "its guard or 'if' clause");
}

bool endsAlike(const Finished &left, const Finished &right) {
  return left.ending == right.ending && left.code == right.code;
}

/// Adds one of the `--compare` files to `comparison`, and returns any doubt about it.
std::optional<std::string> compareWritten(const std::string &name, const Observations &seen,
                                          bool repeated, const Settings &settings,
                                          Comparison &comparison) {
  if (!seen.original.files.contains(name))
    return "the original did not write '" + name + "', which --compare names";
  comparison.files.push_back(name);
  if (!seen.rewritten.files.contains(name)) {
    if (!comparison.difference)
      comparison.difference = {
          .stream = Stream::File, .reason = "the rewritten program did not write it", .file = name};
    return std::nullopt;
  }
  const auto repeat = [&](const Finished &run) -> llvm::StringRef {
    return (repeated && run.files.contains(name) ? run : seen.original).files.at(name);
  };
  return compareFile({seen.original.files.at(name), repeat(seen.simulated), repeat(seen.shifted),
                      seen.rewritten.files.at(name), name},
                     settings, comparison);
}

/// Fills in `comparison`, and returns the first doubt about it.
std::optional<std::string> compareRuns(const Observations &seen, const Settings &settings,
                                       Comparison &comparison) {
  // A run that the simulated clock sent down another path says nothing about this one's output.
  const bool repeated =
      endsAlike(seen.original, seen.simulated) && endsAlike(seen.original, seen.shifted);
  const Finished &simulated = repeated ? seen.simulated : seen.original;
  const Finished &shifted = repeated ? seen.shifted : seen.original;

  const auto compare = [&](Stream stream, std::string Finished::*text) {
    return compareStream(
        stream, {seen.original.*text, simulated.*text, shifted.*text, seen.rewritten.*text},
        settings, comparison);
  };
  std::optional<std::string> doubt = compare(Stream::Output, &Finished::output);
  if (auto more = compare(Stream::Error, &Finished::errors); !doubt) doubt = more;
  for (const std::string &name : settings.comparedFiles) {
    if (llvm::is_contained(comparison.files, name)) continue;
    if (auto more = compareWritten(name, seen, repeated, settings, comparison); !doubt)
      doubt = more;
  }
  if (!repeated && comparison.difference)
    return "the outputs differ, and the original does not end the same way when its clock is "
           "changed; leave out run times with --ignore";
  return doubt;
}

} // namespace

Outcome judge(const Observations &seen, const Entrant &entrant, const Settings &settings) {
  Outcome outcome = {.execution = executionOf(seen, entrant.place), .notes = entrant.notes};
  const auto conclude = [&](Verdict verdict, std::string summary) {
    outcome.verdict = verdict;
    outcome.summary = std::move(summary);
    return outcome;
  };

  if (!endsAlike(seen.original, seen.rewritten)) {
    outcome.log = seen.rewritten.errors;
    return conclude(Verdict::Failed, "the rewritten program " + describeEnding(seen.rewritten) +
                                         "; the original " + describeEnding(seen.original));
  }

  outcome.times = {seen.original.seconds, seen.rewritten.seconds};
  Comparison &comparison = outcome.comparison.emplace();
  // What an original says as it gives up is the likeliest explanation of whatever follows.
  if (seen.original.code != 0 && !outcome.execution) outcome.log = seen.original.errors;
  if (auto doubt = compareRuns(seen, settings, comparison))
    return conclude(Verdict::Inconclusive, *doubt);
  if (comparison.difference) return conclude(Verdict::Failed, "the output differs");
  if (!outcome.execution)
    return conclude(Verdict::Inconclusive, whyNoExecution(seen, entrant.place));
  if (comparison.lines == 0 && comparison.bytes == 0)
    return conclude(Verdict::Inconclusive, comparison.omissions.empty()
                                               ? "the program printed nothing to compare"
                                               : "no output is left to compare");

  if (seen.original.code != 0)
    outcome.notes.push_back("both programs " + describeEnding(seen.original));
  if (comparison.numbers == 0 && comparison.bytes == 0)
    outcome.notes.emplace_back("the output compared holds no numbers");
  if (comparison.nans > 0)
    outcome.notes.emplace_back("both programs print NaN, which hides any difference behind it");
  if (entrant.place == Place::HostFallback)
    outcome.notes.emplace_back("without a GPU, OpenACC runs on one thread in the program's own "
                               "memory: this proves nothing about data clauses or races");
  return conclude(Verdict::Passed, "the rewritten program gives the same answer");
}

} // namespace pwadvise::validate
