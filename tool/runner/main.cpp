// The program `run` of a bundle: validates the programs that lie beside it.

#include "validate/Ranks.h"
#include "validate/Run.h"
#include "validate/Stop.h"

#include <llvm/Support/CommandLine.h>
#include <llvm/Support/raw_ostream.h>
#include <nlohmann/json.hpp>

namespace cl = llvm::cl;
using namespace pwadvise::validate;

namespace {

constexpr int usageError = 2;

enum class Format { Text, Json };

struct Options {
  cl::OptionCategory category{"Options, which override those that the bundle was built with"};
  cl::opt<Format> format{"format", cl::desc("Form of the report"), cl::cat(category),
                         cl::values(clEnumValN(Format::Text, "text", "for people"),
                                    clEnumValN(Format::Json, "json", "for scripts"))};
  cl::opt<std::string> runArguments{"run-args", cl::desc("The program's arguments"),
                                    cl::cat(category)};
  cl::opt<double> relative{"rtol", cl::desc("Relative tolerance for decimals"), cl::cat(category)};
  cl::opt<double> absolute{"atol", cl::desc("Absolute tolerance for decimals"), cl::cat(category)};
  cl::list<std::string> ignored{"ignore", cl::desc("Also leave out lines that match this"),
                                cl::value_desc("regex"), cl::cat(category)};
  cl::opt<double> timeLimit{"timeout", cl::desc("Time limit for each run"),
                            cl::value_desc("seconds"), cl::cat(category)};

  cl::opt<int> runs{"runs", cl::desc("Runs of each program in a tuning or a benchmark"),
                    cl::cat(category)};

  cl::list<std::string> skipped{"skip", cl::desc("Leave out regions, races, fence or sanitizer"),
                                cl::value_desc("check"), cl::CommaSeparated, cl::cat(category)};
  cl::opt<int> executions{"executions",
                          cl::desc("How often each loop is compared with the original"),
                          cl::cat(category)};

  cl::opt<std::string> runCommand{"run-cmd", cl::desc("Shell text that runs what the build made"),
                                  cl::value_desc("command"), cl::cat(category)};
  cl::opt<std::string> input{"stdin", cl::desc("The program's standard input"),
                             cl::value_desc("file"), cl::cat(category)};
  cl::list<std::string> environment{"env", cl::desc("Also set this for the program"),
                                    cl::value_desc("name=value"), cl::cat(category)};
  cl::list<std::string> comparedFiles{"compare", cl::desc("Also compare this output file"),
                                      cl::value_desc("file"), cl::cat(category)};
  cl::opt<std::string> launcher{"launcher", cl::desc("Start each program through this command"),
                                cl::value_desc("command"), cl::cat(category)};
  cl::opt<std::string> scratch{"scratch", cl::desc("Run in this folder, which all nodes must see"),
                               cl::value_desc("folder"), cl::cat(category)};

  Settings over(Settings settings) const {
    if (!runCommand.empty()) settings.runCommand = runCommand;
    if (input.getNumOccurrences()) settings.input = input;
    if (launcher.getNumOccurrences()) settings.launcher = launcher;
    settings.scratch = scratch;
    llvm::append_range(settings.environment, environment);
    llvm::append_range(settings.comparedFiles, comparedFiles);
    if (executions.getNumOccurrences()) settings.executions = executions;
    settings.skipped.insert(settings.skipped.end(), skipped.begin(), skipped.end());
    if (runs.getNumOccurrences()) settings.runs = runs;
    if (runArguments.getNumOccurrences()) settings.runArguments = runArguments;
    if (relative.getNumOccurrences()) settings.relativeTolerance = relative;
    if (absolute.getNumOccurrences()) settings.absoluteTolerance = absolute;
    if (timeLimit.getNumOccurrences()) settings.timeLimitSeconds = timeLimit;
    settings.ignored.insert(settings.ignored.end(), ignored.begin(), ignored.end());
    return settings;
  }
};

/// The folder in the command comes first, so that bundles can share one runner through links.
Path findBundle(const Path &command) {
  if (command.has_parent_path() && isBundle(command.parent_path())) return command.parent_path();
  return canonical(Path("/proc/self/exe")).parent_path();
}

} // namespace

int main(int argc, char **argv) {
  if (argc == 3 && argv[1] == std::string_view(rankOption)) return serveAsRank(argv[2]);

  Options options;
  cl::HideUnrelatedOptions(options.category);
  if (!cl::ParseCommandLineOptions(argc, argv,
                                   "Runs an original and a rewritten program, and compares them.\n",
                                   &llvm::errs()))
    return usageError;
  if (auto problem = checkSettings(options.over({}))) {
    llvm::errs() << "run: " << *problem << "\n";
    return usageError;
  }

  const Outcome outcome = guarded([&] {
    const Path bundle = findBundle(argv[0]);
    Manifest manifest = readManifest(bundle);
    manifest.settings = options.over(manifest.settings);
    return runBundle(bundle, manifest,
                     [](const std::string &step) { llvm::errs() << "run: " << step << "\n"; });
  });

  if (options.format == Format::Json)
    llvm::outs() << nlohmann::ordered_json{{"version", 1}, {"validation", toJson(outcome)}}.dump(2)
                 << "\n";
  else
    llvm::outs() << toText(outcome);
  return exitStatus(outcome);
}
