#pragma once

#include "check/Sharing.h"

namespace pwadvise::check {

/// Which accesses the members of a team cannot make at the same time, whenever they come to them:
/// `atomic`, `critical`, `ordered`, locks, and the combining of reductions.
class Exclusion {
public:
  Exclusion(const analysis::Execution &execution, const Team &team);

  bool keepsApart(const analysis::Access &a, const analysis::Access &b) const;
  /// Whether anything protects `access`, even if not from every other.
  bool isGuarded(const analysis::Access &access) const;
  /// Whether the members wait for each other by means of their own, such as a loop on a flag.
  bool hasOwnOrder() const;

private:
  bool isAtomic(const analysis::Access &access) const;
  bool isCombinedInTurn(const analysis::Access &access) const;
  bool isOrdered(const analysis::Access &access) const;
  std::vector<std::string> criticalsAround(const analysis::Access &access) const;
  const std::vector<analysis::Base> &locksAt(const analysis::Access &access) const;

  const analysis::Execution &execution;
  Team team;
  std::map<size_t, std::vector<analysis::Base>> locks; ///< Those held from each position on.
};

/// The copy whose reduction or last value `access` brings to the original.
const analysis::Copy *copyBehind(const analysis::Execution &execution,
                                 const analysis::Access &access);

} // namespace pwadvise::check
