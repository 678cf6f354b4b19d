#include "tool/Options.h"

#include "tool/Flags.h"
#include "tool/Help.h"
#include "tool/Inputs.h"
#include "validate/Validate.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Threading.h"

namespace pwadvise::tool {
namespace {

/// Unless more are asked for. A file of C++ can take a gigabyte.
constexpr unsigned MostJobs = 16;

std::optional<double> given(const cl::opt<double> &flag) {
  return flag.getNumOccurrences() > 0 ? std::optional<double>(flag) : std::nullopt;
}

llvm::Error setCosts(plan::Machine &machine, llvm::ArrayRef<std::string> settings) {
  const std::map<llvm::StringRef, double *> figures = {{"launch-us", &machine.launchUs},
                                                       {"reduction-us", &machine.reductionUs},
                                                       {"front-us", &machine.frontUs},
                                                       {"copy-us", &machine.copyUs},
                                                       {"copy-gbs", &machine.copyGbs},
                                                       {"device-gbs", &machine.deviceGbs},
                                                       {"device-gops", &machine.deviceGops},
                                                       {"thread-gops", &machine.threadGops},
                                                       {"host-gbs", &machine.hostGbs},
                                                       {"host-gops", &machine.hostGops},
                                                       {"fork-us", &machine.forkUs},
                                                       {"cores", &machine.cores},
                                                       {"steps", &machine.steps}};
  for (llvm::StringRef setting : settings) {
    auto [name, text] = setting.split('=');
    auto figure = figures.find(name);
    if (figure == figures.end())
      return failure("--cost has no figure " + quote(name) + "; it has " +
                     llvm::join(llvm::make_first_range(figures), ", "));
    bool isValid =
        !text.getAsDouble(*figure->second) && *figure->second >= 1e-6 && *figure->second <= 1e9;
    if (!isValid)
      return failure("--cost=" + name.str() + " takes a number from 1e-6 to 1e9, not " +
                     quote(text));
  }
  return llvm::Error::success();
}

llvm::Expected<const plan::Tuning *> tuningOf(const cl::opt<std::string> &flag) {
  if (flag.getNumOccurrences() == 0 || flag == Untuned) return nullptr;
  std::string names;
  for (const plan::Tuning &tuning : plan::Tunings) {
    if (flag.empty() || flag == tuning.name) return &tuning;
    names += std::string(tuning.name) + ", ";
  }
  return failure("--tune takes " + names + "or " + Untuned + ", not " + quote(flag));
}

llvm::Error addLocations(std::vector<LoopLocation> &locations, const cl::list<std::string> &flag) {
  for (llvm::StringRef location : flag) {
    auto [file, number] = location.rsplit(':');
    unsigned line = 0;
    if (file.empty() || number.getAsInteger(10, line))
      return failure(nameOf(flag) + " takes FILE:LINE, not " + quote(location));
    locations.push_back({file.str(), line});
  }
  return llvm::Error::success();
}

validate::Request requestOf(const Flags &flags) {
  const std::string table = flags.compilers.empty()
                                ? llvm::sys::Process::GetEnv("PWADVISE_COMPILERS").value_or("")
                                : flags.compilers.getValue();
  return {.goal = flags.goal(),
          .reference = flags.reference,
          .device = flags.device,
          .settings = {.runArguments = flags.runArguments,
                       .relativeTolerance = given(flags.relative),
                       .absoluteTolerance = given(flags.absolute),
                       .ignored = {flags.ignored.begin(), flags.ignored.end()},
                       .timeLimitSeconds = given(flags.timeout),
                       .runs = flags.runs,
                       .timer = flags.timer,
                       .skipped = {flags.skipped.begin(), flags.skipped.end()},
                       .executions = flags.executions,
                       .runCommand = flags.runCommand,
                       .input = flags.input,
                       .environment = {flags.environment.begin(), flags.environment.end()},
                       .comparedFiles = {flags.comparedFiles.begin(), flags.comparedFiles.end()},
                       .launcher = flags.launcher,
                       .scratch = flags.scratch},
          .project = {flags.buildCommand,
                      flags.root,
                      {flags.bundledFiles.begin(), flags.bundledFiles.end()}},
          .compiler = {flags.compiler, table}};
}

llvm::Expected<report::Checks> checksOf(const Flags &flags, const Configuration &configuration) {
  report::Checks checks;
  checks.add(llvm::join(configuration.checks, ","));
  if (std::optional<std::string> glob = checks.unknownGlob())
    return failure(configuration.file + ": no id matches " + quote(*glob) + "; see --list-checks");
  checks.add(llvm::join(flags.checks, ","));
  if (std::optional<std::string> glob = checks.unknownGlob())
    return failure("--checks: no id matches " + quote(*glob) + "; see --list-checks");
  return checks;
}

/// All but the project.
llvm::Expected<Options> optionsOf(const Flags &flags) {
  if (flags.costModel != "on" && flags.costModel != "off")
    return failure("--cost-model takes 'on' or 'off'");
  plan::Machine machine;
  if (llvm::Error error = setCosts(machine, flags.costs)) return error;
  Options options{.diagnoses = flags.doctor,
                  .serves = flags.lsp,
                  .functions = {flags.functions.begin(), flags.functions.end()},
                  .profiles = flags.profile,
                  .format = flags.format,
                  .colour = flags.colour,
                  .summarises = flags.summary,
                  .fixesFile = flags.fixesFile,
                  .checks = flags.check,
                  .check = {flags.doubtsPointers},
                  .rewrites = flags.emit.getNumOccurrences() > 0,
                  .retargets = flags.retarget,
                  .plan = {flags.emit,
                           flags.costModel == "on",
                           machine,
                           {flags.assumesNoAlias, flags.strictFp, flags.strategy}},
                  .costs = {flags.costs.begin(), flags.costs.end()},
                  .isUntuned = flags.tune == Untuned,
                  .output = flags.output == "-" ? "" : flags.output.getValue(),
                  .isInPlace = flags.inPlace,
                  .showsDiff = flags.diff,
                  .validates = flags.validates(),
                  .bundle = flags.bundle,
                  .candidate = flags.candidate,
                  .request = requestOf(flags)};
  if (llvm::Error error = tuningOf(flags.tune).moveInto(options.plan.tuning)) return error;
  options.plan = options.planFor(flags.emit);
  if (std::optional<std::string> problem = validate::checkSettings(options.request.settings))
    return failure(*problem);
  if (options.validates || options.diagnoses)
    if (std::optional<std::string> problem =
            validate::checkCompilerChoice(options.request.compiler))
      return failure(*problem);
  if (llvm::Error error = addLocations(options.loops, flags.loops)) return error;
  if (llvm::Error error = addLocations(options.exceptions, flags.exceptions)) return error;
  return options;
}

bool parse(llvm::ArrayRef<std::string> words) {
  std::vector<const char *> pointers;
  for (auto [at, word] : llvm::enumerate(words)) {
    // As for make, `-j` needs no number.
    unsigned number = 0;
    if (word != "-j" || (at + 1 < words.size() && llvm::to_integer(words[at + 1], number)))
      pointers.push_back(word.c_str());
  }
  return cl::ParseCommandLineOptions(static_cast<int>(pointers.size()), pointers.data(), Overview,
                                     &llvm::errs());
}

} // namespace

plan::Options Options::planFor(Target target) const {
  plan::Options own = plan;
  own.target = target;
  own.machine = plan::machineFor(target);
  llvm::cantFail(setCosts(own.machine, costs));
  // A kernel is new code in any case, so nothing speaks for leaving its loops as they were.
  if (target == Target::Cuda && !own.tuning && !isUntuned) own.tuning = &plan::Tunings.front();
  return own;
}

llvm::Expected<Options> parseOptions(const std::vector<std::string> &words,
                                     const std::string &document) {
  const auto dashes = std::ranges::find(words, "--");
  // Makes LLVM's libraries declare all of their own options, so that all are forgotten.
  cl::getRegisteredOptions();
  cl::ResetCommandLineParser();
  Flags flags;
  if (!parse(llvm::ArrayRef(words).take_front(dashes - words.begin())))
    return failure("bad usage; see --help");
  if (asksForHelp(flags)) {
    if (llvm::Error error = printHelp(flags)) return error;
    return Options{.wasAnswered = true};
  }
  if (llvm::Error error = checkCombination(flags)) return error;
  if (flags.doctor || (flags.lsp && document.empty())) return optionsOf(flags);

  Sources sources{.files = flags.files,
                  .database = flags.database,
                  .flags = {dashes + (dashes != words.end()), words.end()},
                  .document = document};
  Configuration configuration;
  if (llvm::Error error = configure(flags, sources.landmarks()).moveInto(configuration))
    return error;
  llvm::Expected<Options> options = optionsOf(flags);
  if (!options) return options;
  if (llvm::Error error = checksOf(flags, configuration).moveInto(options->shown)) return error;
  if (llvm::Error error = addProject(*options, sources, configuration)) return error;
  options->project.jobs =
      flags.jobs > 0 ? flags.jobs.getValue()
                     : std::min(MostJobs, llvm::hardware_concurrency().compute_thread_count());
  if (options->project.inputs.size() > 1 && options->printsSource() && !options->showsDiff)
    return failure(
        "several files cannot be rewritten to standard output; give -o FOLDER, -i or --diff");
  return options;
}

} // namespace pwadvise::tool
