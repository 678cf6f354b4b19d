#pragma once

#include "check/Sharing.h"

namespace pwadvise::check {

/// A way in which two members of a team can be at two accesses at once.
struct Moment {
  enum class Kind {
    Iterations, ///< Of one loop.
    Sections,
    Phase, ///< Nothing divides the work, or no barrier lies between two things that do.
    Task,
  };

  Kind kind;
  /// The symbols down to this depth, but for the members' own, have one value in both.
  unsigned common;
  /// Over the symbols of the first access and the twins of those of the second.
  analysis::Formula when;
  const analysis::Construct *construct = nullptr; ///< The loop, or the task.
  /// A loop or the like that one member has left, with no barrier, while the other is still in it.
  const analysis::Construct *left = nullptr;
  bool needsOtherSchedule = false; ///< It would not be so under `schedule(static)`.
};

/// Knows where the barriers of a team are.
class Timing {
public:
  Timing(analysis::Context &context, const analysis::Execution &execution, const Team &team);

  /// `a` does not come after `b` in the text.
  std::vector<Moment> momentsOf(const analysis::Access &a, const analysis::Access &b) const;

private:
  analysis::Formula twin(const analysis::Formula &formula, unsigned common = 0) const;
  Moment acrossIterations(const analysis::Construct &loop, const analysis::Access &a,
                          const analysis::Access &b) const;
  void addPhase(std::vector<Moment> &moments, Moment moment, const analysis::Access &a,
                const analysis::Access &b) const;

  analysis::Context &context;
  const analysis::Execution &execution;
  Team team;
  std::vector<const analysis::Event *> barriers;
};

/// The same for a task that holds `a`, and whatever runs before it is waited for. In Tasks.cpp.
std::vector<Moment> momentsOfTask(analysis::Context &context, const analysis::Execution &execution,
                                  const Team &team, const analysis::Access &a,
                                  const analysis::Access &b);

} // namespace pwadvise::check
