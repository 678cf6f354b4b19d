#pragma once

#include "model/Target.h"
#include "plan/Mapping.h"
#include "plan/Scaffold.h"
#include "plan/Shape.h"
#include "plan/Tuning.h"

namespace pwadvise::plan {

/// What a thread's copies may take of its stack.
inline constexpr uint64_t HostStackBytes = 1 << 20;
inline constexpr uint64_t DeviceStackBytes = 8 << 10;

/// A loop that gets a directive.
struct Level {
  const Stmt *loop;
  unsigned collapsed = 1; ///< How many loops the directive covers.
  std::vector<patterns::Scoped> scoped;
  bool isScaffolded = false; ///< The loops that it covers are new ones.
  bool isVector = false;     ///< On the host, its iterations go to a core's lanes.
  int64_t chunk = 0;         ///< If not zero, a host's threads take so many as they come free.
};

/// Data that the device needs a copy of.
struct Transfer {
  enum class Direction { In, Out, InOut, Neither };

  analysis::Footprint section;
  Direction direction;
  std::string name;         ///< Of the array, or of its alias.
  bool isLinked = false;    ///< OpenACC needs no clause for it, since it never changes.
  bool isPerLaunch = false; ///< The host uses it between the launches of one kernel.
};

/// A copy of resident data around code that runs on the host. It does nothing to other data.
struct Update {
  analysis::Footprint section;
  bool isBefore = false; ///< To the host.
  bool isAfter = false;  ///< Back to the device.
  std::string name;      ///< Of the array; empty if it needs an alias.
  std::string condition; ///< C text; empty if there is none.
};

/// Data that is on the device before the kernel's own clauses are, so that these find it there.
struct Region {
  Transfer transfer;
  std::string condition; ///< C text; empty if there is none.
};

/// The rows behind a table of pointers, which go to the device as one block.
struct RowCopy {
  std::string list;      ///< The survey's.
  const Variable *alias; ///< Stands for the table, and holds the rows' addresses on the device.
  const Type *rowType;
  analysis::Footprint table;
  bool isWritten;
};

/// Where a directive makes a function available on the device.
struct Routine {
  const Function *function;
  Span place; ///< Its definition, or a function before which the directive names it.
  bool isByName = false;
};

/// A copy of a function that takes as parameters what the original reads from the host: globals,
/// and the data of objects that cannot be copied.
struct Variant {
  const Function *function;
  std::string name;
  std::vector<Span> parameters; ///< Those of the original that it keeps.
  std::vector<const Variable *> globals;
  std::vector<std::pair<std::string, const Expr *>>
      values;              ///< In terms of the original's parameters.
  std::vector<Edit> edits; ///< Of the body.
};

/// What becomes of the branches that end the program.
struct Failures {
  std::vector<const Stmt *> dropped; ///< The guard rules them out, and a device could not run them.
  /// These note the counter in `first` and leave the iteration, and whether that takes a `goto`.
  std::vector<std::pair<const Stmt *, bool>> caught;
  const Variable *first = nullptr;
  const Variable *counter = nullptr;
  bool isAscending = true;
  analysis::Slice replay;
};

/// A local variable that stands for an expression in the loop, so that a clause can name it.
struct Alias {
  const Variable *variable;
  const Expr *value;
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
  /// What the last iteration copies out, at the end of the innermost parallel loop's body.
  std::vector<const Variable *> carried;
  analysis::Formula isLast = 1;
};

/// Something of the host's that a CUDA kernel names.
struct Capture {
  enum class Kind {
    Value,
    Elements, ///< The kernel has a pointer to them.
    Object,   ///< The kernel has a reference to it.
    Member,   ///< Elements that a pointer in another capture leads to.
    Private,  ///< Each thread declares its own.
    Copied,   ///< The same, and that begins as the host's.
    Total,    ///< The same, and the host's is combined with them all.
  };

  Kind kind;
  std::string name; ///< In the kernel.
  const Type *type; ///< Of an element, or else of the whole.
  std::string text; ///< On the host.
  std::optional<Transfer> transfer;
  Operator op = Operator::None;
  bool isUnaliased = false;    ///< It may be `restrict`.
  bool isOnlyLaunched = false; ///< It only sizes the grid.
};

/// Everything that was decided about one loop nest. A back end only spells it.
struct Kernel {
  Target target;
  std::vector<Level> levels; ///< Any after the first are for the threads of a team, or for lanes.
  std::vector<const Stmt *> parallelLoops;
  std::vector<std::shared_ptr<const Variable>> newVariables;
  std::vector<Alias> aliases;
  std::vector<Edit> replacements; ///< Of what aliases stand for, and of the calls of accessors.
  Shape shape;
  std::optional<Scaffold> scaffold;
  bool isTuned = false;
  std::optional<Mapping> mapping;
  std::optional<Group> group;
  Launch launch;
  std::vector<Capture> captures;
  /// The launcher's name, and that of each instantiation's, this one's included.
  std::string launcher;
  std::vector<std::pair<const Function *, std::string>> instances;
  std::vector<const Function *> callees; ///< Those that a CUDA kernel calls as they are.
  std::vector<Accumulator> accumulators;
  LastValues lastValues;
  Failures failures;
  std::vector<Region> regions;
  std::vector<RowCopy> rowCopies;
  std::vector<Transfer> transfers;
  std::vector<const Variable *> pointersByValue; ///< Used on the device, but never followed.
  std::vector<SectionReduction> sectionReductions;
  std::vector<const Stmt *> atomicUpdates;
  std::vector<const Stmt *> atomicWrites;
  /// Reductions that may start from an infinity, which Clang's own `min` and `max` would lose.
  std::vector<const Variable *> unboundedExtrema;
  /// The globals that its callees use. Each is linked, so that every kernel maps its current value.
  std::vector<std::pair<const Variable *, const Function *>> deviceGlobals;
  std::vector<Routine> routines;
  std::vector<Variant> variants; ///< Each after those that it calls.
  bool inlinesCallees = false;   ///< Some of them cannot be marked as routines.
  bool hasRanges = false;        ///< A range-based loop goes through a pointer and a count.
  std::vector<Note> notes;       ///< For the report.

  /// What the host reads and writes for it, outside the directive.
  std::set<analysis::Base> hostReads, hostWrites;
  std::vector<Update> updates;       ///< Around its fallback, and before it reads them on the host.
  std::vector<std::string> measured; ///< Pointers. Its survey is skipped if they are resident.
  bool updatesFallback = false;
  bool testsResidence = false;

  analysis::Formula asserted = 1;
  analysis::Survey survey;
  analysis::Guard guard;    ///< Where it fails the loop must not run in parallel.
  bool hasFallback = false; ///< The original loop runs there, since it would do something.
  analysis::Guard
      offloadIf; ///< Where it fails the loop runs on the host, in parallel if it was offloaded.

  const Stmt &loop() const { return *levels.front().loop; }
  /// Whether a CUDA block scans a tile at a time, in place of the blocks of `shape`.
  bool scansInTiles() const {
    return target == Target::Cuda && !shape.scans.empty() && shape.partials.empty();
  }
  bool hasSeveralLaunches() const { return scaffold || !shape.scans.empty(); }
  /// Whether it must not run on the host: data is on the device before a launch, or its shape suits
  /// only a device.
  bool needsDevice() const {
    return target == Target::Cuda || !regions.empty() || !rowCopies.empty() ||
           (offloads(target) && (hasSeveralLaunches() || isTuned));
  }
};

/// The globals that are linked anywhere in the program. Every kernel must map them whole.
using Linked = std::set<const Variable *>;

/// A kernel in the making, for the steps that each decide a part of it.
struct Draft {
  analysis::Context &context;
  const patterns::Verdict &verdict;
  const patterns::Options &options;
  const Linked &linked;
  const Tuning *tuning;
  Kernel kernel;

  std::set<const Expr *> replaced; ///< What is no longer in the loop's text.
  std::map<const Expr *, std::string> aliased;
  /// The calls that go to a variant, which of their arguments stay, and those that are added.
  struct Redirection {
    std::string name;
    std::vector<const Expr *> kept;
    std::vector<std::string> added;
  };
  std::map<const Expr *, Redirection> redirected;
  std::set<analysis::Base> copiedBases; ///< The kernel works on new arrays in their place.
  std::map<analysis::Formula, const analysis::Symbol *> hoistedValues;
  std::vector<Transfer> extraTransfers; ///< Of scalars that threads share, and of new arrays.

  const analysis::Nest &nest() const { return verdict.nest; }
  /// The accesses that the kernel will still make, by base.
  std::vector<std::pair<analysis::Base, analysis::Accesses>> remainingAccesses() const;
  /// A variable whose name is made from `stem`, and hides nothing.
  const Variable &declare(const std::string &stem, const Type &type = analysis::longType());
  /// Whether the name would mean the same, and have the same value, anywhere in the loop.
  bool isSteady(const Variable &variable) const;
  /// `value`, or a variable that holds it if the kernel could not compute it, or not briefly.
  analysis::Formula hoisted(const analysis::Formula &value, const std::string &stem);
  /// The one alias for all expressions like `expr`.
  Alias &aliasFor(const Expr &expr);
  /// Puts that in the place of this occurrence.
  Alias &alias(const Expr &expr);
  void drop(const Expr &expr);
  void dropHeader(const Stmt &loop);
  /// Whether `condition` is certain once the guard has passed.
  bool isKnown(const analysis::Formula &condition) const;
  /// Adds what is not certain of `condition` to the guard, or to the assertion.
  void require(const analysis::Formula &condition);
};

/// Without `tuning`, or if that comes to nothing, only directives are added where they will do.
OrObstacle<Kernel> kernelFor(analysis::Context &context, const patterns::Verdict &verdict,
                             Target target, const patterns::Options &options, const Linked &linked,
                             const Tuning *tuning);

} // namespace pwadvise::plan
