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

/// The programs of a tuning or a benchmark, in place of the last two.
constexpr const char *variants = "variants";

/// The programs that look deeper than the output, and their list.
constexpr const char *checks = "checks";

/// What the programs read as standard input.
constexpr const char *input = "standard-input";

/// The project's files, if its own build made the programs. Each program is then a folder, of what
/// the build added to them.
constexpr const char *projectFiles = "project-files";

constexpr std::array contents = {runner,   libraries, original, rewritten,   baseline,
                                 variants, checks,    input,    projectFiles};
} // namespace entry

// The libraries, among a bundle's, that are built from runtime/clock.c and runtime/profile.c.
constexpr const char *clockLibrary = "libpwadvise-clock.so";
constexpr const char *profileLibrary = "libpwadvise-profile.so";

/// A program that is compared with the original.
struct Entrant {
  std::string name;
  Place place = Place::Gpu;
  std::vector<std::string> notes; ///< From the build, for the report.
  bool isReference = false;
  std::string failure; ///< If it was not built, why.
};

/// What the runner must know about the programs in a bundle.
struct Manifest {
  Goal goal = Goal::Validation;
  std::string programName; ///< The argv[0] of every program.
  Settings settings;
  std::vector<Entrant> entrants;
  std::string startFolder; ///< Among `entry::projectFiles`, where the run command starts.

  /// Where in the bundle an entrant's `entry::rewritten` or `entry::baseline` is.
  Path fileOf(std::size_t entrant, const char *program) const;
};

/// The inverse of `nameOf`.
std::optional<Place> placeNamed(std::string_view name);

void writeManifest(const Manifest &manifest, const Path &bundle);

/// Throws `Stop` if the manifest is damaged, or in a later version of the format.
Manifest readManifest(const Path &bundle);

/// Whether `folder` is a bundle, in any version of the format.
bool isBundle(const Path &folder);

} // namespace pwadvise::validate
