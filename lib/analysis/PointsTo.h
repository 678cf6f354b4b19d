#pragma once

#include "analysis/Usage.h"

namespace pwadvise::analysis {

/// A variable's own storage, or whatever a pointer leads to.
struct Referent {
  const Variable *variable = nullptr; ///< None for a pointer about which nothing is known.
  bool isPointee = false;
};

enum class Separation {
  Unknown,
  /// No element is reached through both if either writes it, though they may share an object.
  Restricted,
  Apart, ///< They lie in different objects.
};

/// Whether two places, in any functions, lie in different objects whenever they are evaluated.
bool areAlwaysApart(const Usage &usage, const Expr &a, const Expr &b);

/// Whether code that is out of view, and is called from `caller`, cannot reach the object that
/// `place` lies in.
bool isHidden(const Usage &usage, const Expr &place, const Function &caller);

/// Follows pointers back to where they were made, through assignments, arguments and results.
Separation separationOf(const Usage &usage, Referent a, Referent b, const Stmt &at);

} // namespace pwadvise::analysis
