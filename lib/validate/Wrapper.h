#pragma once

#include "validate/Process.h"

// A project's build finds pwadvise-cc first on PATH, under the name of every compiler. That calls
// the toolchain's compiler in its place:
//
//   g++ -O2 -c a.cc   becomes   clang++-19 -c a.cc -O3 -fopenmp ...
//   g++ a.o -o app    becomes   clang++-19 a.o -o app -O3 -fopenmp ... probe.o

namespace pwadvise::validate {

/// Names the parcel that holds the `Wrapping`.
constexpr const char *wrappingVariable = "PWADVISE_WRAPPING";

/// What is to be done to each call of a compiler.
struct Wrapping {
  Path cCompiler;
  Path cxxCompiler;
  std::vector<std::string> flags;     ///< They follow the build's own, and so override them.
  std::vector<std::string> linkFlags; ///< Likewise, where the call links.
  std::string searchPath;             ///< PATH without the wrappers.
  Path journal;
  bool keepsOpenMp = true; ///< Whether the build may turn OpenMP on for itself.

  void fields(auto &visit) {
    visit(cCompiler, cxxCompiler, flags, linkFlags, searchPath, journal, keepsOpenMp);
  }
};

/// What the wrappers have seen a build do.
struct Journal {
  std::vector<Path> compiled;
  bool hasLinked = false;
};

Journal readJournal(const Path &file);

/// Fills `folder` with links to `wrapper`, and returns the variables that make a build use them.
Environment installWrappers(const Path &wrapper, const Path &folder, const Wrapping &wrapping);

/// The command that replaces a call of the compiler `name`. Notes the call in the journal.
std::vector<std::string> wrapCall(const Wrapping &wrapping, const std::string &name,
                                  const std::vector<std::string> &arguments);

} // namespace pwadvise::validate
