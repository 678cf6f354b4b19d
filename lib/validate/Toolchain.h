#pragma once

#include "validate/Hardware.h"
#include "validate/Request.h"

namespace pwadvise::validate {

/// How programs are built for one programming model and one place. The same compiler builds both
/// versions, so that neither results nor times differ for a reason other than the rewrite.
struct Toolchain {
  Place place = Place::Gpu;
  std::string family; ///< "clang", "gcc" or "nvhpc": whose flags and runtime it has.
  Path cCompiler;
  Path cxxCompiler;                     ///< Empty if no source is C++.
  std::vector<std::string> commonFlags; ///< For both versions.
  std::vector<std::string> modelFlags;  ///< To compile and link the rewritten version.
  std::vector<std::string> linkFlags;   ///< To link it.
  std::string runtimeFlag;              ///< To link both: sequential code calls `omp_get_wtime`.
  std::string directivePrefix;          ///< The word after `#pragma`; empty for none.
  Path probe;                           ///< C source that counts launches.
  std::vector<Path> libraries;          ///< What a machine without the compiler needs.
  std::vector<std::string> notes;
  Path kernelCompiler; ///< For the files that CUDA adds: nvcc, or for the host one of C++.
  std::vector<std::string> kernelFlags;
};

/// Whether the programs will run on the machine that builds them.
enum class Destination { Here, Elsewhere };

/// Decides where the loops are to run, and finds the tools. Throws `Stop`, as the next does.
Toolchain findToolchain(const Request &request, Target target, Destination destination);

/// The tools for a reference: nvcc is the C++ compiler.
Toolchain findNvcc(const Request &request, Destination destination);

/// The GPUs that the request's programs will see, if they are not bundled.
std::vector<Gpu> gpusFor(const Request &request);

} // namespace pwadvise::validate
