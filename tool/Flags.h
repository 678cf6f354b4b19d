#pragma once

#include "tool/Options.h"

#include "llvm/Support/CommandLine.h"

namespace pwadvise::tool {

namespace cl = llvm::cl;

template <class Enum>
cl::OptionEnumValue choice(const char *name, Enum value, const char *meaning) {
  return {name, static_cast<int>(value), meaning};
}

/// The command line as it is typed. LLVM knows of each of these for as long as it exists.
struct Flags {
  using Strategy = patterns::Strategy;
  using DeviceChoice = validate::DeviceChoice;

  ~Flags() { cl::ResetCommandLineParser(); }

  cl::OptionCategory analysis{"Analysis"}, checking{"Existing directives"}, rewriting{"Rewriting"},
      validation{"Validation"}, projects{"Validation of a project"}, reports{"Reports"},
      about{"About"};
  cl::list<std::string> files{cl::Positional, cl::desc("FILE... [-- compiler flags]")};
  cl::opt<bool> help{"help", cl::desc("Show this text"), cl::cat(about)};
  cl::alias shortHelp{"h", cl::aliasopt(help)};
  cl::opt<bool> version{"version", cl::desc("Show the version"), cl::cat(about)};
  cl::opt<bool> doctor{"doctor", cl::desc("List and try the compilers, runtimes and devices here"),
                       cl::cat(about)};
  cl::opt<std::string> explain{"explain", cl::value_desc("ID"),
                               cl::desc("Say what a diagnostic means, and what helps"),
                               cl::cat(about)};
  cl::opt<bool> listsChecks{"list-checks", cl::desc("List the ids of all diagnostics"),
                            cl::cat(about)};
  /// For the installation.
  cl::opt<std::string> generate{"generate", cl::value_desc("man|bash|zsh"), cl::ReallyHidden};

  cl::opt<bool> lsp{"lsp", cl::desc("Be a language server, on standard input and output"),
                    cl::cat(analysis)};
  cl::opt<bool> stdio{"stdio", cl::ReallyHidden}; ///< Some editors add it.
  cl::opt<std::string> configuration{
      "config", cl::value_desc("FILE"),
      cl::desc("Read this in place of the nearest .pwadvise.yaml; 'none' reads none"),
      cl::cat(analysis)};
  cl::opt<unsigned> jobs{"j", cl::Prefix, cl::value_desc("N"),
                         cl::desc("Compile so many files at once; by default one for each core"),
                         cl::cat(analysis)};
  cl::alias longJobs{"jobs", cl::aliasopt(jobs)};
  cl::opt<bool> profile{
      "profile", cl::desc("Build and run the program, and rank and cost loops by its counts"),
      cl::cat(analysis)};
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

  cl::opt<bool> summary{
      "summary",
      cl::desc("Only loops by pattern, the best opportunities and the commonest obstacles"),
      cl::cat(reports)};
  cl::list<std::string> checks{"checks", cl::value_desc("GLOBS"),
                               cl::desc("Which ids to report, as in 'race-*' or '-perf-*,-forall'"),
                               cl::cat(reports)};
  cl::opt<std::string> fixesFile{"export-fixes", cl::value_desc("FILE.yaml"),
                                 cl::desc("Write the changes for clang-apply-replacements"),
                                 cl::cat(reports)};
  cl::opt<Format> format{"format", cl::desc("Form of the report"), cl::cat(reports),
                         cl::values(choice("text", Format::Text, "as a compiler's"),
                                    choice("json", Format::Json, "for programs"),
                                    choice("sarif", Format::Sarif, "for code scanning"),
                                    choice("html", Format::Html, "one page for a browser"))};
  cl::opt<Colour> colour{"color", cl::desc("When the report has colour"), cl::cat(reports),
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
                 choice("cuda", Target::Cuda, "CUDA kernels, in a .cu file beside each source"),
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

  bool runsProgram() const { return validates() || profile; }

  validate::Goal goal() const {
    if (benchmark) return validate::Goal::Benchmark;
    return validates() && tune.getNumOccurrences() > 0 && tune.empty() && candidate.empty()
               ? validate::Goal::Tuning
               : validate::Goal::Validation;
  }
};

inline std::string nameOf(const cl::Option &flag) {
  return (flag.ArgStr.size() == 1 ? "-" : "--") + flag.ArgStr.str();
}

/// Whether they make sense together.
llvm::Error checkCombination(const Flags &flags);

} // namespace pwadvise::tool
