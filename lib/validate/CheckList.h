#pragma once

#include "validate/Depth.h"
#include "validate/Files.h"

#include <map>

namespace pwadvise::validate {

/// Tells the race detector of OpenMP's synchronisation. It is among a bundle's libraries.
constexpr const char *archerLibrary = "libarcher.so";

/// What a bundle's folder of checks holds besides their programs.
struct CheckList {
  std::vector<Region> regions;
  std::map<Check, std::string> obstacles; ///< Why a check has no program.
  bool hasKernels = false; ///< They are CUDA's, whose races the GPU's own tool looks for.
};

/// Where in a bundle the program of a check is.
Path programOf(Check check);

void writeCheckList(const CheckList &list, const Path &bundle);

/// Nothing if the bundle has no checks. Throws `Stop` if the list is damaged.
std::optional<CheckList> readCheckList(const Path &bundle);

} // namespace pwadvise::validate
