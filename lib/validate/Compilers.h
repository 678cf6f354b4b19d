#pragma once

#include "validate/Files.h"
#include "validate/Outcome.h"

// The table of compilers, as compilers.json has it and docs/builds.md describes it.

namespace pwadvise::validate {

using Flags = std::vector<std::string>;

/// How a compiler builds for one programming model and one place.
struct Mode {
  std::string model; ///< "omp", "omp-target", "acc" or "cuda".
  Place place = Place::Gpu;
  std::vector<std::string> needs; ///< Files without which the next mode is tried.
  Flags flags;
  Flags link;
  Flags linkCxx;
  std::string runtime;
  std::string probe;
  std::vector<std::string> libraries;
  std::string unfuse;      ///< A flag that keeps a GPU from fusing multiplications and additions.
  std::string unfuseNeeds; ///< The program that this flag relies on.
};

/// A file that is installed apart from the compiler.
struct Part {
  std::string name;
  std::string file;
  std::string package;
};

struct Compiler {
  std::string name;
  std::string family;
  std::vector<std::string> c; ///< Names or paths, of which the first that is found is used.
  std::vector<std::string> cxx;
  Flags flags;
  int newestGpu = 0; ///< The last compute capability that it can build for, if there is one.
  std::string cure;
  std::vector<Mode> modes;
  std::vector<Part> parts;
};

/// Which compiler the user wants.
struct CompilerChoice {
  std::string name;  ///< If empty, the first in the table that can do what is asked.
  std::string table; ///< A file of changes to the table, if any.
};

/// The table with the user's changes, or only the entry that they chose. Throws `Stop` if their
/// file is not valid or there is no such entry.
std::vector<Compiler> readCompilers(const CompilerChoice &choice);

/// One of the files that are built along with pwadvise, in ../lib/pwadvise from its executable.
Path supportFile(const std::string &name);

} // namespace pwadvise::validate
