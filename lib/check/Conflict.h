#pragma once

#include "check/Timing.h"

namespace pwadvise::check {

struct Subject;

/// Two accesses to one place, one of them a write, that members of a team may make at once.
struct Conflict {
  Team team;
  Moment moment;
  const analysis::Access *first; ///< In the text.
  const analysis::Access *second;
  const analysis::Construct *outermost; ///< That of the team, or the orphan if it is only implied.
  analysis::Accesses all;               ///< Those of the team to the same base.
  analysis::Formula meets = 0; ///< When they do, over the symbols of one member and their twins.
  bool isCertain = false;
  bool isSparse = false;           ///< Only if the data gives two of them the same element.
  bool crossesRows = false;        ///< One runs past the end of its row.
  bool isConditional = false;      ///< Only if the data leads both there.
  std::optional<std::string> when; ///< For which values, if not for all.
  std::optional<int64_t> distance; ///< By how many iterations `second` comes after `first`.

  const analysis::Base &base() const { return first->base; }
  const analysis::Access &write() const { return second->isWrite ? *second : *first; }
  /// The loop whose iterations meet, or else the construct that made the team.
  const analysis::Construct &construct() const;
  const Directive &directive() const;
  std::string name() const;
  /// Where the two accesses are.
  std::vector<Note> notes() const;
};

/// Whether it is one of the C++ library's sources of random numbers.
bool isGenerator(const Type &type);

enum class Pairs {
  All,
  UnderTwoNames, ///< Those that only the values of pointers bring together.
};

/// One for each variable or array that the iterations of a loop, or the rest of a region, race on.
std::vector<Conflict> conflictsIn(const Subject &subject, Pairs pairs);

} // namespace pwadvise::check
