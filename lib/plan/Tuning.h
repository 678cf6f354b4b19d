#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace pwadvise::plan {

/// One way to reshape kernels for speed. The defaults did best on an H100.
struct Tuning {
  std::string_view name;
  int64_t threads = 256;       ///< In a team whose threads each have points of their own.
  int64_t rows = 4;            ///< The points of a column that one thread takes.
  int64_t helpers = 128;       ///< The threads that share an iteration's inner loops, if any.
  int64_t thinThreads = 32;    ///< In a team, if there are few iterations and they are long.
  bool usesTeamMemory = true;  ///< For bins, for large elements and for partial sums.
  bool sharesOutUneven = true; ///< A host's threads take uneven iterations as they come free.
};

/// The first is what `--tune` means. `--tune --validate` times them all.
inline constexpr std::array Tunings = {
    Tuning{.name = "default"},
    Tuning{.name = "small", .threads = 128, .rows = 1, .helpers = 32, .thinThreads = 8},
    Tuning{.name = "large", .threads = 512, .rows = 8, .helpers = 256},
    Tuning{.name = "shared", .usesTeamMemory = false},
    Tuning{.name = "solo", .helpers = 0, .usesTeamMemory = false, .sharesOutUneven = false},
};

} // namespace pwadvise::plan
