#include "validate/Validate.h"

#include "validate/Build.h"
#include "validate/Manifest.h"
#include "validate/Run.h"
#include "validate/Stop.h"

#include <llvm/ADT/STLExtras.h>

namespace fs = std::filesystem;

namespace pwadvise::validate {
namespace {

Settings settingsOf(const Request &request) {
  return {request.runArguments, request.relativeTolerance, request.absoluteTolerance,
          request.ignored, request.timeLimitSeconds};
}

/// Builds a bundle in `folder`, with links for the files that come ready-made.
Manifest assemble(const Request &request, Destination destination, const Path &folder) {
  if (auto problem = checkOptions(request)) throw Stop{Verdict::NotRun, *problem};
  if (llvm::none_of(request.sources, [](const Source &source) { return source.rewritten; }))
    throw Stop{Verdict::Inconclusive, "no loop was rewritten"};

  const Toolchain tools = findToolchain(request, destination);
  buildPrograms(request, tools, folder);

  const Path libraries = folder / entry::libraries;
  fs::create_directory(libraries);
  fs::create_symlink(supportFile(clockLibrary), libraries / clockLibrary);
  for (const Path &library : tools.libraries)
    fs::create_symlink(library, libraries / library.filename());
  fs::create_symlink(supportFile("pwadvise-run"), folder / entry::runner);

  return {.place = tools.place,
          .programName = Path(request.sources.front().path).stem(),
          .settings = settingsOf(request),
          .notes = tools.notes};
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

std::optional<std::string> checkOptions(const Request &request) {
  if (!offloads(request.target) && request.device == DeviceChoice::Gpu)
    return "--emit=omp runs on the host's threads; --device=gpu needs --emit=omp-target or acc";
  return checkSettings(settingsOf(request));
}

Outcome validate(const Request &request) {
  return guarded([&] {
    const ScratchFolder scratch;
    return runBundle(scratch.path(), assemble(request, Destination::Here, scratch.path()));
  });
}

Outcome bundle(const Request &request, const std::string &directory) {
  return guarded([&]() -> Outcome {
    requireReplaceable(directory);
    const ScratchFolder scratch;
    const Manifest manifest = assemble(request, Destination::Elsewhere, scratch.path());
    publish(scratch.path(), manifest, directory);
    return {.verdict = Verdict::Bundled,
            .summary = "run " + (Path(directory) / entry::runner).string() +
                       (manifest.place == Place::Gpu ? " on a machine with an NVIDIA GPU"
                                                     : " to validate on the host"),
            .notes = manifest.notes};
  });
}

} // namespace pwadvise::validate
