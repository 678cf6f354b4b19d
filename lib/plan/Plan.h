#pragma once

#include "plan/Cost.h"
#include "plan/DataRegion.h"

namespace pwadvise::plan {

struct Options {
  Target target = Target::OmpTarget;
  bool weighsCost = true;
  Machine machine;
  patterns::Options patterns;
  const Tuning *tuning = nullptr;
};

/// What is to be done to the program.
struct Plan {
  std::vector<Kernel> kernels;
  std::vector<DataRegion> regions; ///< Inner ones first.
  /// The seconds that each kernel saves, or would: in the run that was measured, or else if every
  /// size that is not known is 1000.
  std::map<const Stmt *, double> benefits;
  std::map<const Stmt *, std::vector<Note>> notResident; ///< Why, for each loop around kernels.
  std::set<const Stmt *> settled; ///< The loops inside these would do no better than they.
  /// The parallel loops that are neither rewritten nor inside a kernel, and why.
  std::map<const Stmt *, Obstacle> declined;
  std::map<const Stmt *, size_t> positions; ///< In `kernels`, by their loops.
  std::vector<Edit> initialisers;           ///< As Unset.h has them. Some may be the same.

  const Kernel *kernelAround(const Stmt &loop) const;
};

/// Finds the verdicts on a loop, and on its copies in the other instantiations of a template.
class VerdictIndex {
public:
  explicit VerdictIndex(const std::vector<patterns::Verdict> &verdicts);

  const patterns::Verdict &on(const Stmt &loop) const;
  /// Those that have one text with `loop`, its own included, in the order given.
  std::vector<const patterns::Verdict *> onTextOf(const Stmt &loop) const;

private:
  std::multimap<std::pair<const SourceFile *, unsigned>, const patterns::Verdict *> byPlace;
};

/// A loop that only repeats the loops inside it, as a timing loop does, is parallel in name only.
std::optional<Obstacle> checkRepetition(const patterns::Verdict &verdict);

/// Whether the nest may have enough iterations to repay the start of threads.
std::optional<Obstacle> checkSize(analysis::Context &context, const analysis::Nest &nest);

/// Whether two kernels would be written alike.
using SameText = llvm::function_ref<bool(const Kernel &, const Kernel &)>;

/// Makes a kernel of each outermost loop that can be one. `verdicts` has outer loops first.
Plan planFor(analysis::Context &context, const std::vector<patterns::Verdict> &verdicts,
             const Options &options, SameText sameText);

} // namespace pwadvise::plan
