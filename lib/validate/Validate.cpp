#include "validate/Validate.h"

#include "validate/Build.h"
#include "validate/CheckBuilds.h"
#include "validate/Manifest.h"
#include "validate/Ranks.h"
#include "validate/Run.h"
#include "validate/Stop.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringRef.h>

namespace fs = std::filesystem;

namespace pwadvise::validate {
namespace {

void link(const Path &library, const Path &folder) {
  const Path name = folder / entry::libraries / library.filename();
  if (!fs::exists(name)) fs::create_symlink(library, name);
}

/// Builds a bundle in `folder`, with links for the files that come ready-made.
Manifest assemble(const Request &request, Destination destination, const Path &folder,
                  const Progress &progress) {
  if (llvm::none_of(request.variants, [](const Variant &variant) {
        return llvm::any_of(variant.texts, std::identity());
      }))
    throw Stop{Verdict::Inconclusive, "no loop was rewritten"};

  const bool isContest = request.goal != Goal::Validation;
  Manifest manifest = {request.goal, Path(request.sources.front().path).stem(), request.settings};
  fs::create_directory(folder / entry::libraries);
  fs::create_symlink(supportFile("pwadvise-run"), folder / entry::runner);
  link(supportFile(clockLibrary), folder);
  if (isContest) link(supportFile(profileLibrary), folder);
  if (isContest) fs::create_directory(folder / entry::variants);

  // In a contest, an entrant that does not build leaves the others in.
  const auto enter = [&](Entrant entrant, const Toolchain &tools, auto build) {
    if (isContest) progress("building " + entrant.name);
    const auto file = [&](const char *program) {
      return folder / manifest.fileOf(manifest.entrants.size(), program);
    };
    try {
      build(file(entry::rewritten), file(entry::baseline));
    } catch (const Stop &stop) {
      if (!isContest || entrant.isReference || stop.verdict != Verdict::Failed) throw;
      entrant.failure = stop.summary;
      progress(stop.summary + "\n" + llvm::StringRef(stop.log).rtrim().str());
    }
    for (const Path &library : tools.libraries) link(library, folder);
    entrant.place = tools.place;
    entrant.notes = tools.notes;
    manifest.entrants.push_back(std::move(entrant));
  };
  const Workshop workshop(request, destination);
  for (const Variant &variant : request.variants) {
    const Toolchain tools = findToolchain(request, variant.target, destination);
    if (manifest.entrants.empty()) workshop.buildOriginal(tools, folder / entry::original);
    enter({variant.name}, tools, [&](const Path &program, const Path &baseline) {
      workshop.buildVariant(variant, tools, program, baseline);
      if (isContest) return;
      for (const Path &library : buildChecks(workshop, request, tools, folder))
        link(library, folder);
    });
  }
  if (!request.reference.empty()) {
    const Toolchain tools = findNvcc(request, destination);
    enter({.name = "CUDA", .isReference = true}, tools,
          [&](const Path &program, const Path &) { workshop.buildReference(tools, program); });
  }
  if (const Project *project = workshop.project()) {
    project->gatherFiles(folder / entry::original, folder / entry::projectFiles);
    manifest.startFolder = project->startFolder();
  }
  if (destination == Destination::Elsewhere && !request.settings.input.empty())
    fs::copy_file(request.settings.input, folder / entry::input);
  return manifest;
}

/// A compute node may not see where pwadvise is installed.
void copyReadyMade(const Path &folder) {
  std::vector<Path> links(fs::directory_iterator(folder / entry::libraries), {});
  links.push_back(folder / entry::runner);
  for (const Path &link : links) detachPath(folder, link.lexically_relative(folder));
}

void requireReplaceable(const Path &directory) {
  if (!fs::exists(fs::symlink_status(directory))) return;
  if (fs::is_directory(directory) && (fs::is_empty(directory) || isBundle(directory))) return;
  throw Stop{Verdict::NotRun,
             directory.string() + " already exists and is not a bundle; it was left as it is"};
}

/// Touches only a bundle's own entries, so input files that the user has added stay.
void publish(const Path &built, const Manifest &manifest, const Path &directory) {
  requireReplaceable(directory);
  fs::create_directories(directory);
  for (const char *name : entry::contents) fs::remove_all(directory / name);
  // The manifest goes first, so that a folder left half written can be replaced.
  writeManifest(manifest, directory);
  for (const char *name : entry::contents)
    if (fs::exists(built / name))
      fs::copy(built / name, directory / name, fs::copy_options::recursive);
}

} // namespace

std::optional<std::string> checkCompilerChoice(const CompilerChoice &choice) {
  const Outcome outcome = guarded([&]() -> Outcome {
    readCompilers(choice);
    return {Verdict::Passed};
  });
  return outcome.verdict == Verdict::Passed ? std::nullopt : std::optional(outcome.summary);
}

bool buildsCudaForGpu(const Request &request, bool isBundled) {
  const Destination destination = isBundled ? Destination::Elsewhere : Destination::Here;
  return guarded([&]() -> Outcome {
           const bool does = findToolchain(request, Target::Cuda, destination).place == Place::Gpu;
           return {does ? Verdict::Passed : Verdict::NotRun};
         }).verdict == Verdict::Passed;
}

Outcome validate(const Request &request, const Progress &progress) {
  return guarded([&] {
    const ScratchFolder scratch(scratchParent(request.settings));
    const Manifest manifest = assemble(request, Destination::Here, scratch.path(), progress);
    if (!request.settings.launcher.empty()) copyReadyMade(scratch.path());
    return runBundle(scratch.path(), manifest, progress);
  });
}

Outcome bundle(const Request &request, const std::string &directory, const Progress &progress) {
  return guarded([&]() -> Outcome {
    requireReplaceable(directory);
    const ScratchFolder scratch;
    const Manifest manifest = assemble(request, Destination::Elsewhere, scratch.path(), progress);
    publish(scratch.path(), manifest, directory);
    const bool needsGpu = llvm::any_of(
        manifest.entrants, [](const Entrant &entrant) { return entrant.place == Place::Gpu; });
    return {.verdict = Verdict::Bundled,
            .summary = "run " + (Path(directory) / entry::runner).string() +
                       (needsGpu ? " on a machine with an NVIDIA GPU" : " to validate on the host"),
            .notes = manifest.entrants.front().notes};
  });
}

} // namespace pwadvise::validate
