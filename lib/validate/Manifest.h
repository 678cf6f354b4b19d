#pragma once

#include "validate/Files.h"
#include "validate/Settings.h"

#include <array>

namespace pwadvise::validate {

/// The entries of a bundle. A local validation builds one too, in a scratch folder.
namespace entry {
constexpr const char *manifest = "bundle.json";
constexpr const char *runner = "run";
constexpr const char *libraries = "lib";
constexpr const char *original = "original";
constexpr const char *rewritten = "rewritten";
/// The original, built like the rewritten program. It is there only if the original has directives
/// of its own, whose launches must not be credited to the rewrite.
constexpr const char *baseline = "baseline";

constexpr std::array contents = {runner, libraries, original, rewritten, baseline};
} // namespace entry

/// The library, among a bundle's, that is built from runtime/clock.c.
constexpr const char *clockLibrary = "libpwadvise-clock.so";

/// What the runner must know about the programs in a bundle.
struct Manifest {
  Place place = Place::Gpu;
  std::string programName; ///< The argv[0] of both programs.
  Settings settings;
  std::vector<std::string> notes; ///< From the build, for the report.
};

void writeManifest(const Manifest &manifest, const Path &bundle);

/// Throws `Stop` if the manifest is damaged, or in a version of the format other than this one.
Manifest readManifest(const Path &bundle);

/// Whether `folder` is a bundle, in any version of the format.
bool isBundle(const Path &folder);

} // namespace pwadvise::validate
