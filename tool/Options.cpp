#include "tool/Options.h"

#include "frontend/Database.h"
#include "validate/Validate.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"

namespace pwadvise::tool {
namespace {

namespace cl = llvm::cl;
using patterns::Strategy;
using validate::DeviceChoice;

constexpr const char *Overview =
    "finds the loops of a C or C++ program that can run in parallel, and rewrites them for a GPU\n";

template <class Enum>
cl::OptionEnumValue choice(const char *name, Enum value, const char *meaning) {
  return {name, static_cast<int>(value), meaning};
}

struct Flags {
  cl::OptionCategory analysis{"Analysis"}, checking{"Existing directives"}, rewriting{"Rewriting"},
      validation{"Validation"}, projects{"Validation of a project"}, about{"About"};
  cl::list<std::string> files{cl::Positional, cl::desc("FILE... [-- compiler flags]")};
  cl::opt<bool> help{"help", cl::desc("Show this text"), cl::cat(about)};
  cl::alias shortHelp{"h", cl::aliasopt(help)};
  cl::opt<bool> version{"version", cl::desc("Show the version"), cl::cat(about)};
  cl::opt<bool> doctor{"doctor", cl::desc("List and try the compilers, runtimes and devices here"),
                       cl::cat(about)};

  cl::opt<std::string> database{"p", cl::value_desc("BUILD_DIR"),
                                cl::desc("Take files and flags from its compile_commands.json"),
                                cl::cat(analysis)};
  cl::list<std::string> functions{"function", cl::value_desc("NAME"),
                                  cl::desc("Only the loops of this function"), cl::cat(analysis)};
  cl::list<std::string> loops{"loop", cl::value_desc("FILE:LINE"),
                              cl::desc("Only the loop on this line"), cl::cat(analysis)};
  cl::list<std::string> exceptions{"except", cl::value_desc("FILE:LINE"),
                                   cl::desc("Not the loop on this line, nor those inside it"),
                                   cl::cat(analysis)};
  cl::opt<bool> assumesNoAlias{
      "assume-no-alias", cl::desc("Take different pointers not to overlap"), cl::cat(analysis)};
  cl::opt<bool> strictFp{"strict-fp", cl::desc("Keep the order of floating-point operations"),
                         cl::cat(analysis)};
  cl::opt<Format> format{"format", cl::desc("Form of the report"), cl::cat(analysis),
                         cl::values(choice("text", Format::Text, "as a compiler's"),
                                    choice("json", Format::Json, "for programs"))};
  cl::opt<Colour> colour{"color", cl::desc("When the report has colour"), cl::cat(analysis),
                         cl::values(choice("auto", Colour::Auto, "on a terminal"),
                                    choice("always", Colour::Always, "always"),
                                    choice("never", Colour::Never, "never"))};

  cl::opt<bool> check{"check",
                      cl::desc("Look for defects in them; -i, -o or --diff applies the fixes"),
                      cl::cat(checking)};
  cl::opt<bool> doubtsPointers{"doubt-pointers",
                               cl::desc("With --check, also report pointers that might overlap"),
                               cl::cat(checking)};
  cl::opt<bool> retarget{"retarget", cl::desc("With --emit, replace them by those of its model"),
                         cl::cat(checking)};

  cl::opt<Target> emit{
      "emit", cl::desc("Rewrite the parallel loops"), cl::cat(rewriting),
      cl::values(choice("omp-target", Target::OmpTarget, "OpenMP, on a GPU"),
                 choice("acc", Target::Acc, "OpenACC 'parallel loop'"),
                 choice("acc-kernels", Target::AccKernels, "OpenACC 'kernels loop'"),
                 choice("omp", Target::Omp, "OpenMP, on the host's cores"))};
  cl::opt<std::string> output{"o", cl::value_desc("PATH"), cl::desc("Write to this file or folder"),
                              cl::cat(rewriting)};
  cl::opt<bool> inPlace{"i", cl::desc("Rewrite the files in place"), cl::cat(rewriting)};
  cl::opt<bool> diff{"diff", cl::desc("Print a unified diff"), cl::cat(rewriting)};
  cl::opt<std::string> costModel{"cost-model", cl::value_desc("on|off"), cl::init("on"),
                                 cl::desc("With 'off', rewrite every legal nest, however small"),
                                 cl::cat(rewriting)};

  cl::opt<std::string> tune{"tune", cl::ValueOptional, cl::value_desc("NAME"),
                            cl::desc("Reshape loops and set launch sizes for speed; with "
                                     "--validate and no name, time each way and keep the fastest"),
                            cl::cat(rewriting)};
  cl::list<std::string> costs{"cost", cl::value_desc("NAME=NUMBER"), cl::CommaSeparated,
                              cl::desc("Change a figure of the cost model, such as copy-gbs"),
                              cl::cat(rewriting)};
  cl::opt<Strategy> strategy{
      "strategy", cl::desc("How reductions are done"), cl::cat(rewriting),
      cl::values(choice("auto", Strategy::Auto, "by model and size"),
                 choice("builtin", Strategy::Builtin, "with a 'reduction' clause"),
                 choice("atomic", Strategy::Atomic, "with atomic updates"),
                 choice("private", Strategy::Private, "in copies that are combined in order"))};

  cl::opt<bool> validate{"validate", cl::desc("Build and run both versions, and compare them"),
                         cl::cat(validation)};
  cl::opt<bool> benchmark{"benchmark",
                          cl::desc("Time and validate the rewrite for each model, or for --emit's"),
                          cl::cat(validation)};
  cl::opt<std::string> reference{"reference", cl::value_desc("FILE.cu"),
                                 cl::desc("Add this CUDA version to the benchmark"),
                                 cl::cat(validation)};
  cl::opt<int> runs{"runs", cl::init(validate::Settings().runs),
                    cl::desc("Runs of each program in a benchmark or a tuning"),
                    cl::cat(validation)};
  cl::opt<std::string> timer{"timer", cl::value_desc("REGEX"),
                             cl::desc("Go by the seconds that the program prints, in this group"),
                             cl::cat(validation)};
  cl::opt<std::string> bundle{"bundle", cl::value_desc("DIR"),
                              cl::desc("Only build; DIR/run does the rest elsewhere"),
                              cl::cat(validation)};
  cl::opt<std::string> candidate{"candidate", cl::value_desc("FILE"),
                                 cl::desc("Validate this edited version instead"),
                                 cl::cat(validation)};
  cl::opt<DeviceChoice> device{
      "device", cl::desc("Where to run"), cl::cat(validation),
      cl::values(choice("auto", DeviceChoice::Auto, "on a GPU if there is one"),
                 choice("gpu", DeviceChoice::Gpu, "on a GPU or not at all"),
                 choice("host", DeviceChoice::Host, "on the processor"))};
  cl::opt<std::string> runArguments{"run-args", cl::value_desc("ARGS"),
                                    cl::desc("The program's arguments"), cl::cat(validation)};
  cl::opt<double> relative{"rtol", cl::desc("Relative tolerance for decimals"),
                           cl::cat(validation)};
  cl::opt<double> absolute{"atol", cl::desc("Absolute tolerance for decimals"),
                           cl::cat(validation)};
  cl::list<std::string> ignored{"ignore", cl::value_desc("REGEX"),
                                cl::desc("Do not compare lines that match"), cl::cat(validation)};
  cl::opt<double> timeout{"timeout", cl::value_desc("SECONDS"), cl::desc("Time limit for each run"),
                          cl::cat(validation)};
  cl::list<std::string> skipped{"skip", cl::value_desc("CHECK"), cl::CommaSeparated,
                                cl::desc("Leave out regions, races, fence or sanitizer"),
                                cl::cat(validation)};
  cl::opt<int> executions{"executions", cl::init(validate::Settings().executions),
                          cl::desc("How often each loop is compared with the original"),
                          cl::cat(validation)};

  cl::opt<std::string> buildCommand{"build-cmd", cl::value_desc("CMD"),
                                    cl::desc("Shell text that builds, in a copy of the tree"),
                                    cl::cat(projects)};
  cl::opt<std::string> runCommand{"run-cmd", cl::value_desc("CMD"),
                                  cl::desc("Shell text that runs what --build-cmd made"),
                                  cl::cat(projects)};
  cl::opt<std::string> root{"root", cl::value_desc("DIR"), cl::desc("The tree that is copied"),
                            cl::cat(projects)};
  cl::list<std::string> bundledFiles{"bundle-file", cl::value_desc("PATH"),
                                     cl::desc("Bundle this too, though --run-cmd does not name it"),
                                     cl::cat(projects)};
  cl::opt<std::string> input{"stdin", cl::value_desc("FILE"),
                             cl::desc("The program's standard input"), cl::cat(projects)};
  cl::list<std::string> environment{"env", cl::value_desc("NAME=VALUE"),
                                    cl::desc("Set this for the program"), cl::cat(projects)};
  cl::list<std::string> comparedFiles{"compare", cl::value_desc("FILE"),
                                      cl::desc("Also compare this output file"), cl::cat(projects)};
  cl::opt<std::string> launcher{
      "launcher", cl::value_desc("COMMAND"),
      cl::desc("Start each program through this, such as 'srun --gpus=1'"), cl::cat(projects)};
  cl::opt<std::string> scratch{"scratch", cl::value_desc("DIR"),
                               cl::desc("Run in this folder, which all nodes must see"),
                               cl::cat(projects)};
  cl::opt<std::string> compiler{"compiler", cl::value_desc("NAME"),
                                cl::desc("Build with clang, gcc, nvc or an entry of --compilers"),
                                cl::cat(projects)};
  cl::opt<std::string> compilers{"compilers", cl::value_desc("FILE"),
                                 cl::desc("Changes to the table of compilers"), cl::cat(projects)};

  bool validates() const { return validate || benchmark || !bundle.empty(); }

  validate::Goal goal() const {
    if (benchmark) return validate::Goal::Benchmark;
    return validates() && tune.getNumOccurrences() > 0 && tune.empty() && candidate.empty()
               ? validate::Goal::Tuning
               : validate::Goal::Validation;
  }
};

std::optional<double> given(const cl::opt<double> &flag) {
  return flag.getNumOccurrences() > 0 ? std::optional<double>(flag) : std::nullopt;
}

std::string nameOf(const cl::Option &flag) {
  return (flag.ArgStr.size() == 1 ? "-" : "--") + flag.ArgStr.str();
}

using Some = std::initializer_list<const cl::Option *>;

/// The options that `--doctor` shares with validation.
std::array<const cl::Option *, 5> machineOptions(const Flags &flags) {
  return {&flags.launcher, &flags.scratch, &flags.compiler, &flags.compilers, &flags.timeout};
}

llvm::Error checkDoctor(const Flags &flags) {
  if (!flags.files.empty()) return failure("--doctor takes no input files");
  for (const auto &[name, flag] : cl::getRegisteredOptions())
    if (flag->getNumOccurrences() > 0 && flag != &flags.doctor && flag != &flags.format &&
        !llvm::is_contained(machineOptions(flags), flag))
      return failure("--doctor cannot go with " + nameOf(*flag));
  return llvm::Error::success();
}

llvm::Error checkProject(const Flags &flags) {
  for (const cl::Option *flag : machineOptions(flags))
    if (flag->getNumOccurrences() > 0 && !flags.validates())
      return failure(nameOf(*flag) + " needs --validate or --bundle");
  for (const cl::opt<std::string> *flag : {&flags.buildCommand, &flags.runCommand})
    if (flag->getNumOccurrences() > 0 && llvm::StringRef(*flag).trim().empty())
      return failure(nameOf(*flag) + " needs a command");
  for (const cl::Option *flag :
       Some{&flags.runCommand, &flags.root, std::addressof(flags.bundledFiles)})
    if (flag->getNumOccurrences() > 0 && flags.buildCommand.empty())
      return failure(nameOf(*flag) + " needs --build-cmd");
  if (!flags.buildCommand.empty() && flags.runCommand.empty())
    return failure("--build-cmd needs --run-cmd, which says how to run what it makes");
  if (!flags.buildCommand.empty() && !flags.reference.empty())
    return failure("--reference is a program of its own, so it cannot go with --build-cmd");
  if (!flags.root.empty() && !llvm::sys::fs::is_directory(flags.root))
    return failure("--root=" + flags.root + " is not a folder");
  if (!flags.bundledFiles.empty() && flags.bundle.empty())
    return failure("--bundle-file needs --bundle");
  for (const std::string &file : flags.bundledFiles)
    if (!llvm::sys::path::is_relative(file) || file.empty())
      return failure("--bundle-file takes a path from the current folder, not " + quote(file));
  if (!flags.scratch.empty() && !flags.bundle.empty())
    return failure("a bundle does not record --scratch; give it to the bundle's 'run'");
  return llvm::Error::success();
}

llvm::Error checkExisting(const Flags &flags) {
  if (flags.doubtsPointers && !flags.check) return failure("--doubt-pointers needs --check");
  if (flags.retarget && flags.emit.getNumOccurrences() == 0 && !flags.benchmark)
    return failure("--retarget needs --emit, which names the model");
  if (flags.retarget && !flags.candidate.empty())
    return failure("--candidate is validated as it is, so it cannot go with --retarget");
  if (flags.check && flags.emit.getNumOccurrences() > 0)
    return failure(
        "--check cannot go with --emit; --retarget checks directives and then replaces them");
  for (const cl::Option *flag :
       Some{&flags.benchmark, &flags.tune, &flags.strategy, &flags.candidate, &flags.assumesNoAlias,
            std::addressof(flags.loops), std::addressof(flags.exceptions)})
    if (flags.check && flag->getNumOccurrences() > 0)
      return failure("--check cannot go with " + nameOf(*flag));
  return llvm::Error::success();
}

llvm::Error checkCombination(const Flags &flags) {
  if (flags.doctor) return checkDoctor(flags);
  if (flags.files.empty() && flags.database.getNumOccurrences() == 0)
    return failure("no input files; see --help");
  if (llvm::Error error = checkExisting(flags)) return error;
  if (flags.costModel != "on" && flags.costModel != "off")
    return failure("--cost-model takes 'on' or 'off'");
  for (const cl::opt<std::string> *flag :
       {&flags.output, &flags.bundle, &flags.candidate, &flags.reference, &flags.database,
        &flags.root, &flags.input, &flags.scratch, &flags.compilers})
    if (flag->getNumOccurrences() > 0 && flag->empty())
      return failure(nameOf(*flag) + " needs a path");
  for (const cl::Option *flag : Some{&flags.output, &flags.inPlace, &flags.diff, &flags.strategy,
                                     &flags.tune, &flags.validate, &flags.bundle})
    if (flag->getNumOccurrences() > 0 && flags.emit.getNumOccurrences() == 0 && !flags.benchmark &&
        !flags.check)
      return failure(nameOf(*flag) + " needs --emit=omp-target, acc, acc-kernels or omp");
  for (const cl::Option *flag :
       Some{&flags.candidate, &flags.device, &flags.runArguments, &flags.relative, &flags.absolute,
            std::addressof(flags.ignored), std::addressof(flags.skipped), &flags.executions,
            &flags.buildCommand, &flags.input, std::addressof(flags.environment),
            std::addressof(flags.comparedFiles)})
    if (flag->getNumOccurrences() > 0 && !flags.validates())
      return failure(nameOf(*flag) + " needs --validate or --bundle");
  for (const cl::Option *flag : Some{&flags.runs, &flags.timer})
    if (flag->getNumOccurrences() > 0 && flags.goal() == validate::Goal::Validation)
      return failure(nameOf(*flag) + " needs --benchmark, or --tune with --validate or --bundle");
  for (const cl::Option *flag : Some{&flags.output, &flags.inPlace, &flags.diff, &flags.candidate})
    if (flag->getNumOccurrences() > 0 && flags.benchmark)
      return failure("--benchmark only measures, so it cannot go with " + nameOf(*flag));
  if (!flags.reference.empty() && !flags.benchmark) return failure("--reference needs --benchmark");
  if (!flags.reference.empty() && !llvm::sys::fs::is_regular_file(flags.reference))
    return failure("cannot read " + quote(flags.reference) + ", the reference");
  if (flags.emit == Target::Omp && flags.emit.getNumOccurrences() > 0 &&
      flags.device == DeviceChoice::Gpu)
    return failure(
        "--emit=omp runs on the host's threads; --device=gpu needs --emit=omp-target or acc");
  int destinations = !flags.output.empty() + flags.inPlace + flags.diff;
  if (destinations > 1) return failure("only one of -o, -i and --diff may be given");
  if (destinations > 0 && !flags.candidate.empty())
    return failure("--candidate is only validated, so it cannot go with -o, -i or --diff");
  return checkProject(flags);
}

llvm::Error setCosts(plan::Machine &machine, const std::vector<std::string> &settings) {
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

bool isSource(llvm::StringRef name) {
  return llvm::is_contained(
      {".c", ".h", ".i", ".C", ".cc", ".cp", ".cpp", ".cxx", ".c++", ".hh", ".hpp", ".hxx"},
      llvm::sys::path::extension(name));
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

llvm::Error addInputs(Options &options, const Flags &flags,
                      const std::vector<std::string> &compilerFlags) {
  std::vector<frontend::Input> given;
  if (flags.database.empty())
    for (const std::string &name : flags.files) given.push_back({name});
  else if (llvm::Error error = frontend::readDatabase(flags.database, flags.files).moveInto(given))
    return error;
  for (frontend::Input &next : given) {
    const std::string &name = next.name;
    llvm::append_range(next.flags, compilerFlags);
    llvm::sys::fs::file_status status;
    if (std::error_code error = llvm::sys::fs::status(name, status))
      return failure("cannot read " + quote(name) + ": " + error.message());
    if (!llvm::sys::fs::is_regular_file(status)) return failure(quote(name) + " is not a file");
    if (!isSource(name) &&
        llvm::none_of(next.flags, [](llvm::StringRef flag) { return flag.starts_with("-x"); }))
      return failure(quote(name) +
                     " is not named like C or C++ source; add '-- -x c' or '-- -x c++' if it is");
    auto isSame = [&](const frontend::Input &input) {
      return llvm::sys::fs::equivalent(input.name, name);
    };
    if (llvm::none_of(options.inputs, isSame)) options.inputs.push_back(next);
  }
  for (auto [at, flag] : llvm::enumerate(compilerFlags))
    if (isSource(flag) && !flag.starts_with('-') &&
        (at == 0 || compilerFlags[at - 1] != "-include"))
      return failure(quote(flag) + " is a source file, so it belongs before '--'");
  if (options.inputs.size() > 1 && options.printsSource() && !options.showsDiff)
    return failure(
        "several files cannot be rewritten to standard output; give -o FOLDER, -i or --diff");
  if (llvm::Error error = addLocations(options.loops, flags.loops)) return error;
  return addLocations(options.exceptions, flags.exceptions);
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

} // namespace

llvm::Expected<Options> parseOptions(int argc, const char *const *argv) {
  const char *const *end = argv + argc, *const *dashes =
                                            std::find(argv, end, std::string_view("--"));
  // Makes LLVM's libraries declare all of their own options, so that all are forgotten.
  cl::getRegisteredOptions();
  cl::ResetCommandLineParser();
  Flags flags;
  if (!cl::ParseCommandLineOptions(static_cast<int>(dashes - argv), argv, Overview, &llvm::errs()))
    return failure("bad usage; see --help");
  if (flags.help) cl::PrintHelpMessage(/*Hidden=*/false, /*Categorized=*/true);
  if (flags.version) llvm::outs() << "pwadvise " PWADVISE_VERSION "\n";
  if (flags.help || flags.version) return Options{.wasAnswered = true};
  if (llvm::Error error = checkCombination(flags)) return error;

  plan::Machine machine;
  if (llvm::Error error = setCosts(machine, flags.costs)) return error;
  Options options{.diagnoses = flags.doctor,
                  .functions = {flags.functions.begin(), flags.functions.end()},
                  .format = flags.format,
                  .colour = flags.colour,
                  .checks = flags.check,
                  .check = {flags.doubtsPointers},
                  .rewrites = flags.emit.getNumOccurrences() > 0,
                  .retargets = flags.retarget,
                  .plan = {flags.emit,
                           flags.costModel == "on",
                           machine,
                           {flags.assumesNoAlias, flags.strictFp, flags.strategy}},
                  .output = flags.output == "-" ? "" : flags.output.getValue(),
                  .isInPlace = flags.inPlace,
                  .showsDiff = flags.diff,
                  .validates = flags.validates(),
                  .bundle = flags.bundle,
                  .candidate = flags.candidate,
                  .request = requestOf(flags)};
  if (llvm::Error error = tuningOf(flags.tune).moveInto(options.plan.tuning)) return error;
  if (std::optional<std::string> problem = validate::checkSettings(options.request.settings))
    return failure(*problem);
  if (options.validates || options.diagnoses)
    if (std::optional<std::string> problem =
            validate::checkCompilerChoice(options.request.compiler))
      return failure(*problem);
  if (llvm::Error error = addInputs(options, flags, {dashes == end ? end : dashes + 1, end}))
    return error;
  return options;
}

} // namespace pwadvise::tool
