#pragma once

#include "model/Target.h"
#include "validate/Compilers.h"
#include "validate/Settings.h"

namespace pwadvise::validate {

/// One source file of the program, and how it is compiled.
struct Source {
  std::string path;               ///< Absolute. The original is read from here.
  std::string directory;          ///< Relative paths in `flags` start here.
  std::vector<std::string> flags; ///< The user's own: no compiler name, input, `-c` or `-o`.
  bool isCxx = false;
  bool isIncluded = false;
  bool isHeader = false; ///< It is only included. Such sources come last, and have no flags.
};

/// Those of its flags that define macros and find headers, which is all that nvcc needs.
std::vector<std::string> macroFlagsOf(const Source &source);

/// For each source, the new text if it changed.
using Texts = std::vector<std::optional<std::string>>;

/// A file of CUDA kernels that a rewrite adds.
struct Kernels {
  std::string name;
  std::string text;
  std::vector<std::string> flags; ///< Those that define macros.

  bool operator==(const Kernels &) const = default;
};

/// One rewrite of the program.
struct Variant {
  std::string name; ///< The options that give it.
  Target target = Target::OmpTarget;
  Texts texts;
  /// The same, with code that compares each of the regions with the original loop.
  Texts checkingTexts;
  std::vector<Region> regions;
  Texts raceTexts;  ///< The same, in a form that the race detector can follow.
  Texts fenceTexts; ///< And in one that the fence can.
  std::vector<Kernels> kernels;
};

enum class DeviceChoice { Auto, Gpu, Host };

/// The user's own build. What runs its products is `Settings::runCommand`.
struct OwnBuild {
  std::string buildCommand; ///< Shell text; empty if the sources are simply compiled and linked.
  std::string root;         ///< The folder that is copied, if the user has named it.
  std::vector<std::string> bundledFiles; ///< What running needs, beyond what its command names.
};

/// What to validate, and how.
struct Request {
  Goal goal = Goal::Validation;
  std::vector<Source> sources;
  std::vector<Variant> variants;   ///< Just one for a validation.
  bool testsOwnDirectives = false; ///< The launches that the sources already had count too.
  bool isPort = false;             ///< The original keeps its OpenMP, whatever the new model.
  std::string reference;           ///< A CUDA program that prints the same, for a benchmark.
  DeviceChoice device = DeviceChoice::Auto;
  Settings settings;
  OwnBuild project;
  CompilerChoice compiler;
};

} // namespace pwadvise::validate
