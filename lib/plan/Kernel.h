#pragma once

#include "model/Target.h"
#include "patterns/Verdict.h"

namespace pwadvise::plan {

/// A loop that gets a directive.
struct Level {
  const Stmt *loop;
  unsigned collapsed = 1; ///< How many loops the directive covers.
  std::vector<patterns::Scoped> scoped;
};

/// Data that the device needs a copy of.
struct Transfer {
  enum class Direction { In, Out, InOut };

  analysis::Footprint section;
  Direction direction;
  std::string name;      ///< Of the array, or of its alias.
  bool isLinked = false; ///< OpenACC needs no clause for it, since it never changes.
};

/// A local variable that stands for an expression in the loop, so that a clause can name it.
struct Alias {
  std::shared_ptr<const Variable> variable;
  const Expr *value;
  std::vector<Span> uses;
  const analysis::Symbol *symbol = nullptr; ///< Of its value, if the loop only reads it.
  bool isStoredBack = false;
};

/// An array reduction that is done in private copies.
struct SectionReduction {
  analysis::Footprint section;
  Operator op;
};

/// How a loop's last values are kept without `lastprivate`, which OpenACC lacks, and with which
/// Clang 19 loses values on a GPU.
struct LastValues {
  /// Counters, and what they are set to after the loop.
  std::vector<std::pair<const Variable *, analysis::Formula>> computed;
  /// What the last iteration copies out, at the end of the body of `innermost`.
  std::vector<const Variable *> carried;
  const Stmt *innermost = nullptr;
  analysis::Formula isLast = 1;
};

/// Everything that was decided about one loop nest. A back end only spells it.
struct Kernel {
  Target target;
  std::vector<Level> levels; ///< One; or two, for teams and for the threads of a team.
  std::vector<const Stmt *> parallelLoops;
  std::vector<Alias> aliases;
  LastValues lastValues;
  std::vector<Transfer> transfers;
  std::vector<const Variable *> pointersByValue; ///< Used on the device, but never followed.
  std::vector<SectionReduction> sectionReductions;
  std::vector<const Stmt *> atomicUpdates;
  /// Reductions that may start from an infinity, which Clang's own `min` and `max` would lose.
  std::vector<const Variable *> unboundedExtrema;
  /// The globals that its callees use. Each is linked, so that every kernel maps its current value.
  std::vector<std::pair<const Variable *, const Function *>> deviceGlobals;
  std::vector<const Function *> routines; ///< The program's own functions that it calls.

  analysis::Formula asserted = 1;
  analysis::Survey survey;
  analysis::Guard guard;     ///< Where it fails the loop must not run in parallel.
  bool hasFallback = false;  ///< The original loop runs there, since it would do something.
  analysis::Guard offloadIf; ///< Where it fails the loop may run in parallel on the host.

  const Stmt &loop() const { return *levels.front().loop; }
};

/// The globals that are linked anywhere in the program. Every kernel must map them whole.
using Linked = std::set<const Variable *>;

/// A kernel in the making, for the steps that each decide a part of it.
struct Draft {
  analysis::Context &context;
  const patterns::Verdict &verdict;
  const patterns::Options &options;
  const Linked &linked;
  Kernel kernel;

  std::set<const Expr *> replaced; ///< What aliases have taken out of the loop.

  const analysis::Nest &nest() const { return verdict.nest; }
  /// Takes this occurrence of an expression out of the loop.
  Alias &alias(const Expr &expr);
  /// Whether `condition` is certain once the guard has passed.
  bool isKnown(const analysis::Formula &condition) const;
  /// Adds what is not certain of `condition` to the guard, or to the assertion.
  void require(const analysis::Formula &condition);
};

OrObstacle<Kernel> kernelFor(analysis::Context &context, const patterns::Verdict &verdict,
                             Target target, const patterns::Options &options, const Linked &linked);

} // namespace pwadvise::plan
