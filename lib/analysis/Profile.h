#pragma once

#include "analysis/Symbol.h"

#include <map>

namespace pwadvise::analysis {

/// What one run of the program showed. It guides estimates, and nothing that is proved rests on it.
struct Profile {
  struct Counts {
    double entries = 0; ///< How often the loop was reached.
    double iterations = 0;

    double turns() const { return entries > 0 ? iterations / entries : 0; }
  };

  const Counts *find(const Stmt &loop) const {
    auto found = counts.find(&loop);
    return found == counts.end() ? nullptr : &found->second;
  }

  std::map<const Stmt *, Counts> counts;  ///< Of loops.
  std::map<const Stmt *, double> runs;    ///< Of every statement that was measured.
  std::map<const Symbol *, double> sizes; ///< The values that would give those counts.
};

} // namespace pwadvise::analysis
