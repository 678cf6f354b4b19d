#include "validate/Ranks.h"

#include "validate/Parcel.h"
#include "validate/Stop.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/raw_ostream.h>

#include <csignal>

namespace fs = std::filesystem;

namespace pwadvise::validate {
namespace {

// What is in the folder that the ranks are given. Without a job, they are to list their GPUs.
constexpr const char *jobFile = "job", *answersFolder = "answers";

/// MPI's variables come first: under `mpirun` in a Slurm job, Slurm's numbers the daemons.
unsigned long ownRank() {
  for (const char *name : {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "PALS_RANKID",
                           "FLUX_TASK_RANK", "SLURM_PROCID"})
    if (unsigned long rank = 0; !llvm::StringRef(valueOf(name)).getAsInteger(10, rank)) return rank;
  return 0;
}

/// The answer appears whole or not at all, under a name that sorts by rank.
void leaveAnswer(const Path &folder, const auto &answer) {
  const ScratchFolder own(folder);
  writeParcel(own.path() / "answer", answer);
  const std::string name =
      llvm::formatv("{0,10}-{1}", ownRank(), own.path().filename().string()).str();
  fs::rename(own.path() / "answer", folder / answersFolder / name);
}

/// One call of the launcher.
class Launch {
public:
  explicit Launch(const Settings &settings) : settings(settings), folder(scratchParent(settings)) {
    fs::create_directory(path() / answersFolder);
    fs::create_directory(path() / "tmp");
  }

  const Path &path() const { return folder.path(); }

  /// Returns the answers of the ranks, of which there is at least one. The launcher may take the
  /// time limit of a run, for its queue, on top of the time that `inner` may take.
  template <typename Answer> std::vector<Answer> run(const Path &runner, const Command &inner) {
    std::vector<std::string> words = splitWords(settings.launcher).value();
    const std::optional<Path> program = findProgram(words.front());
    if (!program) throw Stop{Verdict::NotRun, "the launcher " + words.front() + " was not found"};
    words.insert(words.end(), {runner, rankOption, path()});
    launcher = execute({.program = *program,
                        .arguments = {words.begin() + 1, words.end()},
                        .environment = {{"TMPDIR", path() / "tmp"}},
                        .timeLimitSeconds = settings.timeLimit() + inner.timeLimitSeconds,
                        .input = inner.input,
                        .graceSeconds = secondsToCancel});

    std::vector<Path> files(fs::directory_iterator(path() / answersFolder), {});
    if (files.empty() && launcher.ending == Ending::TimedOut) fail("and had started nothing");
    if (files.empty())
      fail("and ran nothing; its nodes must see " + path().parent_path().string() +
           " (see --scratch) and " + runner.string());
    llvm::sort(files);
    std::vector<Answer> answers;
    answers.reserve(files.size());
    for (const Path &file : files) answers.push_back(readParcel<Answer>(file));
    return answers;
  }

  const Finished &ending() const { return launcher; }

  [[noreturn]] void fail(const std::string &circumstance, const std::string &log = "") const {
    throw Stop{Verdict::NotRun, "the launcher " + describeEnding(launcher) + " " + circumstance,
               log + launcher.errors + launcher.output};
  }

private:
  const Settings &settings;
  const ScratchFolder folder;
  Finished launcher;
};

/// When one rank fails, a launcher ends the others, whose endings then say nothing.
bool wasCancelled(const Finished &rank) {
  return rank.ending == Ending::Signalled && rank.code == SIGTERM;
}

void add(Record &total, const Record &rank) {
  Finished &process = total.process;
  if (process.succeeded() || (wasCancelled(process) && !rank.process.succeeded())) {
    process.ending = rank.process.ending;
    process.code = rank.process.code;
  }
  process.seconds = std::max(process.seconds, rank.process.seconds);
  process.output += rank.process.output;
  process.errors += rank.process.errors;
  total.counters.onDevice += rank.counters.onDevice;
  total.counters.onHost += rank.counters.onHost;
  total.counters.threads = std::max(total.counters.threads, rank.counters.threads);
  total.counters.nanoseconds = std::max(total.counters.nanoseconds, rank.counters.nanoseconds);
  total.profile += rank.profile;
}

} // namespace

Path scratchParent(const Settings &settings) {
  if (!settings.scratch.empty()) return settings.scratch;
  if (settings.launcher.empty()) return fs::temp_directory_path();
  const Path home = valueOf("HOME");
  return fs::is_directory(home) ? home : fs::current_path();
}

Record performOnRanks(Job job, const Settings &settings, const Path &runner) {
  const Command whole = job.command;
  job.command.input.clear(); // The launcher decides which ranks get its input.
  Launch launch(settings);
  writeParcel(launch.path() / jobFile, job);
  std::vector<Record> ranks = launch.run<Record>(runner, whole);

  Record total = std::move(ranks.front());
  for (const Record &rank : llvm::drop_begin(ranks)) add(total, rank);
  if (launch.ending().succeeded()) return total;
  // A lost node or a job's own limit is no fault of the program.
  if (total.process.succeeded() || wasCancelled(total.process))
    launch.fail("although no rank had failed by itself", total.process.errors);
  return total;
}

std::vector<Gpu> gpusFor(const Settings &settings, const Path &runner) {
  if (settings.launcher.empty()) return visibleGpus();
  static std::map<std::string, std::vector<Gpu>> known;
  if (!known.contains(settings.launcher)) {
    Launch launch(settings);
    const Path copy = launch.path() / runner.filename();
    fs::copy_file(runner, copy);
    known[settings.launcher] = launch.run<std::vector<Gpu>>(copy, {.timeLimitSeconds = 0}).front();
  }
  return known[settings.launcher];
}

int serveAsRank(const Path &folder) {
  bool succeeded = true;
  const Outcome outcome = guarded([&]() -> Outcome {
    if (fs::exists(folder / jobFile)) {
      const Record record = perform(readParcel<Job>(folder / jobFile));
      leaveAnswer(folder, record);
      succeeded = record.process.succeeded();
    } else {
      leaveAnswer(folder, visibleGpus());
    }
    return {Verdict::Passed};
  });
  if (outcome.verdict != Verdict::Passed) llvm::errs() << "run: " << outcome.summary << "\n";
  return succeeded && outcome.verdict == Verdict::Passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

} // namespace pwadvise::validate
