#include "validate/Counting.h"

#include "validate/Build.h"
#include "validate/Launcher.h"
#include "validate/Ranks.h"
#include "validate/Stop.h"
#include "validate/Tree.h"

#include <llvm/ADT/STLExtras.h>
#include <nlohmann/json.hpp>

namespace fs = std::filesystem;

namespace pwadvise::validate {
namespace {

using Words = std::vector<std::string>;

/// Runs one of the LLVM programs that came with the compiler.
std::string runBeside(const Path &compiler, const std::string &name, const Words &arguments) {
  const std::string answer = execute({compiler, {"-print-prog-name=" + name}}).output;
  const std::optional<Path> program = findProgram(llvm::StringRef(answer).trim().str());
  if (!program)
    throw Stop{Verdict::NotRun, name + " is not installed; Debian has it in the package llvm-19"};
  Finished process = execute({*program, arguments});
  if (!process.succeeded())
    throw Stop{Verdict::NotRun, name + " " + describeEnding(process), process.errors};
  return std::move(process.output);
}

/// The program, or all that a project's build has linked.
Words objectsOf(const Path &program) {
  if (!fs::is_directory(program)) return {"-object", program};
  Words objects;
  for (const Path &entry : listTree(program))
    if (const FileKind kind = kindOf(program / entry);
        (kind == FileKind::Executable || kind == FileKind::Library) &&
        readFile(program / entry).find("__llvm_covmap") != std::string::npos)
      objects.insert(objects.end(), {"-object", program / entry});
  return objects;
}

std::map<std::string, Counts> countsIn(const std::string &exported) {
  std::map<std::string, Counts> all;
  const auto json = nlohmann::json::parse(exported, nullptr, /*allow_exceptions=*/false);
  if (!json.contains("data")) throw Stop{Verdict::NotRun, "llvm-cov wrote no JSON"};
  for (const nlohmann::json &file : json["data"].at(0).at("files")) {
    Counts &counts = all[fs::weakly_canonical(file.at("filename").get<std::string>())];
    // A segment is a line, a column, a count, and whether that count means anything.
    for (const nlohmann::json &segment : file.at("segments"))
      counts[{segment.at(0), segment.at(1)}] =
          segment.at(3) ? std::optional(segment.at(2).get<double>()) : std::nullopt;
  }
  return all;
}

std::map<std::string, Counts> measure(const Request &request) {
  Toolchain tools = findToolchain(request, Target::Omp, Destination::Here);
  if (tools.family != "clang") throw Stop{Verdict::NotRun, "it needs Clang as the compiler"};
  tools.commonFlags.insert(tools.commonFlags.end(),
                           {"-fprofile-instr-generate", "-fcoverage-mapping"});
  tools.directivePrefix.clear(); // A loop under a directive would have no counter.

  const ScratchFolder bundle(scratchParent(request.settings));
  Manifest manifest = {request.goal, Path(request.sources.front().path).stem(), request.settings};
  const Path program = bundle.path() / entry::original,
             libraries = bundle.path() / entry::libraries;
  fs::create_directory(libraries);
  fs::copy_file(supportFile("pwadvise-run"), bundle.path() / entry::runner);
  tools.libraries.push_back(supportFile(clockLibrary));
  for (const Path &library : tools.libraries)
    fs::copy_file(library, libraries / library.filename(), fs::copy_options::skip_existing);
  const Workshop workshop(request);
  workshop.buildOriginal(tools, program);
  if (const Project *project = workshop.project()) {
    project->gatherFiles(program, bundle.path() / entry::projectFiles);
    manifest.startFolder = project->startFolder();
  }

  Launcher launcher(bundle.path(), manifest);
  const Finished run =
      launcher
          .watch(entry::original, Place::HostThreads,
                 {{{"LLVM_PROFILE_FILE", launcher.findings() / "%h-%p-%m.profraw"}}})
          .process;
  if (!run.succeeded())
    throw Stop{Verdict::NotRun, "the program " + describeEnding(run), run.errors};
  if (fs::is_empty(launcher.findings())) throw Stop{Verdict::NotRun, "the program left no counts"};

  const Path merged = bundle.path() / "counts";
  runBeside(tools.cCompiler, "llvm-profdata", {"merge", "-o", merged, launcher.findings()});
  Words arguments = {"export", "-skip-expansions", "-skip-functions", "-instr-profile", merged};
  llvm::append_range(arguments, objectsOf(program));
  return countsIn(runBeside(tools.cCompiler, "llvm-cov", arguments));
}

} // namespace

llvm::Expected<std::map<std::string, Counts>> countRuns(const Request &request) {
  std::map<std::string, Counts> counts;
  const Outcome outcome = guarded([&]() -> Outcome {
    counts = measure(request);
    return {Verdict::Passed};
  });
  if (outcome.verdict == Verdict::Passed) return counts;
  const bool hasRivals = llvm::StringRef(outcome.log).contains("multiple definition of");
  return llvm::createStringError(
      "--profile failed: " + outcome.summary +
      (hasRivals ? "; name the files of one program, or give --build-cmd" : "") +
      (outcome.log.empty() ? "" : "\n") + llvm::StringRef(outcome.log).rtrim());
}

} // namespace pwadvise::validate
