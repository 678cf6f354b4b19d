#include "tool/Flags.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace pwadvise::tool {
namespace {

using validate::DeviceChoice;
using Some = std::initializer_list<const cl::Option *>;

/// The options that `--doctor` shares with validation.
std::array<const cl::Option *, 5> machineOptions(const Flags &flags) {
  return {&flags.launcher, &flags.scratch, &flags.compiler, &flags.compilers, &flags.timeout};
}

llvm::Error checkOnly(const cl::Option &mode, const std::vector<const cl::Option *> &allowed) {
  for (const auto &[name, flag] : cl::getRegisteredOptions())
    if (flag->getNumOccurrences() > 0 && flag != &mode && !llvm::is_contained(allowed, flag))
      return failure(nameOf(mode) + " cannot go with " + nameOf(*flag));
  return llvm::Error::success();
}

llvm::Error checkDoctor(const Flags &flags) {
  if (!flags.files.empty()) return failure("--doctor takes no input files");
  if (flags.format != Format::Text && flags.format != Format::Json)
    return failure("--doctor reports as text or JSON");
  std::vector<const cl::Option *> allowed = {&flags.format};
  llvm::append_range(allowed, machineOptions(flags));
  return checkOnly(flags.doctor, allowed);
}

llvm::Error checkProject(const Flags &flags) {
  for (const cl::Option *flag : machineOptions(flags))
    if (flag->getNumOccurrences() > 0 && !flags.runsProgram())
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

llvm::Error checkServer(const Flags &flags) {
  if (!flags.files.empty()) return failure("--lsp takes no input files; the editor opens them");
  return checkOnly(flags.lsp, {&flags.stdio, &flags.configuration, &flags.database, &flags.jobs,
                               std::addressof(flags.checks), &flags.assumesNoAlias, &flags.strictFp,
                               &flags.doubtsPointers, &flags.costModel, std::addressof(flags.costs),
                               &flags.strategy, &flags.tune});
}

llvm::Error checkReport(const Flags &flags) {
  for (const cl::opt<bool> *flag : {&flags.summary, &flags.profile})
    if (*flag && flags.check) return failure("--check cannot go with " + nameOf(*flag));
  if (flags.profile && flags.retarget) return failure("--retarget cannot go with --profile");
  if (flags.summary && flags.format == Format::Sarif)
    return failure("--summary has no form in SARIF");
  return llvm::Error::success();
}

} // namespace

llvm::Error checkCombination(const Flags &flags) {
  if (flags.doctor) return checkDoctor(flags);
  if (flags.lsp) return checkServer(flags);
  if (llvm::Error error = checkReport(flags)) return error;
  if (llvm::Error error = checkExisting(flags)) return error;
  for (const cl::opt<std::string> *flag :
       {&flags.output, &flags.bundle, &flags.candidate, &flags.reference, &flags.database,
        &flags.root, &flags.input, &flags.scratch, &flags.compilers, &flags.fixesFile,
        &flags.configuration})
    if (flag->getNumOccurrences() > 0 && flag->empty())
      return failure(nameOf(*flag) + " needs a path");
  for (const cl::Option *flag : Some{&flags.output, &flags.inPlace, &flags.diff, &flags.strategy,
                                     &flags.tune, &flags.validate, &flags.bundle})
    if (flag->getNumOccurrences() > 0 && flags.emit.getNumOccurrences() == 0 && !flags.benchmark &&
        !flags.check)
      return failure(nameOf(*flag) + " needs --emit=omp-target, acc, acc-kernels, cuda or omp");
  for (const cl::Option *flag : Some{&flags.runArguments, &flags.buildCommand, &flags.input,
                                     std::addressof(flags.environment)})
    if (flag->getNumOccurrences() > 0 && !flags.runsProgram())
      return failure(nameOf(*flag) + " needs --validate or --bundle, or --profile");
  for (const cl::Option *flag :
       Some{&flags.candidate, &flags.device, &flags.relative, &flags.absolute,
            std::addressof(flags.ignored), std::addressof(flags.skipped), &flags.executions,
            std::addressof(flags.comparedFiles)})
    if (flag->getNumOccurrences() > 0 && !flags.validates())
      return failure(nameOf(*flag) + " needs --validate or --bundle");
  for (const cl::Option *flag : Some{&flags.runs, &flags.timer})
    if (flag->getNumOccurrences() > 0 && flags.goal() == validate::Goal::Validation)
      return failure(nameOf(*flag) + " needs --benchmark, or --tune with --validate or --bundle");
  for (const cl::Option *flag :
       Some{&flags.output, &flags.inPlace, &flags.diff, &flags.candidate, &flags.fixesFile})
    if (flag->getNumOccurrences() > 0 && flags.benchmark)
      return failure("--benchmark only measures, so it cannot go with " + nameOf(*flag));
  if (!flags.reference.empty() && !flags.benchmark) return failure("--reference needs --benchmark");
  if (!flags.reference.empty() && !llvm::sys::fs::is_regular_file(flags.reference))
    return failure("cannot read " + quote(flags.reference) + ", the reference");
  if (flags.emit == Target::Omp && flags.emit.getNumOccurrences() > 0 &&
      flags.device == DeviceChoice::Gpu)
    return failure(
        "--emit=omp runs on the host's threads; --device=gpu needs --emit=omp-target or acc");
  if (flags.emit == Target::Cuda && !flags.fixesFile.empty())
    return failure("--export-fixes cannot create the files that --emit=cuda needs; use --diff");
  int destinations = !flags.output.empty() + flags.inPlace + flags.diff;
  if (destinations > 1) return failure("only one of -o, -i and --diff may be given");
  if (destinations > 0 && !flags.candidate.empty())
    return failure("--candidate is only validated, so it cannot go with -o, -i or --diff");
  return checkProject(flags);
}

} // namespace pwadvise::tool
