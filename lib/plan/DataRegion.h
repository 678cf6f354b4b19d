#pragma once

#include "analysis/Stretch.h"
#include "plan/Kernel.h"

namespace pwadvise::plan {

/// Statements during which some arrays stay on the device. There the device's copy is the true one:
/// kernels find their sections present, and host code has updates around it. Nothing else relies on
/// a region, so its guard may switch it off.
struct DataRegion {
  struct Resident {
    Transfer transfer;
    analysis::Footprint section; ///< Without the names of `locals`.
    const Expr *place;           ///< One of the accesses.
    bool isAlias = false;        ///< Its name is that of a new pointer.
  };

  analysis::Stretch stretch;
  std::vector<Resident> residents;
  analysis::Survey survey;
  analysis::Guard guard;
  /// Chains of `#if` lines, each of which leads to code that was not analysed.
  std::vector<std::vector<Span>> switches;
  std::string flag; ///< Holds the guard's outcome, if that is needed more than once.
  std::vector<std::pair<std::string, analysis::Formula>> locals;

  bool isStructured = false;       ///< One directive governs its one statement.
  std::vector<const Stmt *> exits; ///< The jumps that leave it.
  std::string cleanUp;             ///< The object that ends it, if an exception may leave it.

  std::map<analysis::Stretch, std::vector<Update>> updates;
};

} // namespace pwadvise::plan
