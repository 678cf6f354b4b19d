#pragma once

#include "model/Expr.h"

namespace pwadvise {

enum class Dialect { OpenMp, OpenAcc };

/// One of the constructs that a directive combines. OpenACC's are given as the OpenMP ones that
/// mean the same: `acc parallel loop` is `Target`, `Teams` and `Loop`.
enum class Leaf {
  // These run their statement somewhere else, or several times at once.
  Target,
  Kernels,
  Teams,
  Parallel,
  Task,
  // These share out the iterations of a loop.
  Distribute,
  For,
  Simd,
  Loop,
  TaskLoop,
  // These say which thread runs a statement, or when.
  Sections,
  Section,
  Single,
  Masked,
  Critical,
  Atomic,
  Ordered,
  Barrier,
  TaskGroup,
  Wait,
  // These move data.
  Data,
  EnterData,
  ExitData,
  Update,
  HostData,
  // These are about declarations.
  Routine,
  EndOfRoutines,
  Resident,
  Requires,
  Harmless, ///< It bears on nothing that is checked.
  Unknown,
};

/// What a clause names: `x`, `s.count`, `a[1:n]`, `grid->u[i][0:m]`.
struct Item {
  /// Between one pair of brackets. A bound that is left out is null.
  struct Range {
    const Expr *first = nullptr;
    const Expr *length = nullptr;
    bool isSubscript = false; ///< It has no colon.
    bool hasStride = false;
    Span span; ///< With the brackets.
  };

  Span span;
  std::string name;                   ///< The text before the first range.
  const Expr *place = nullptr;        ///< What that is; a value only in `this[0:1]` and the like.
  const Expr *start = nullptr;        ///< If it is an array or a pointer, where its elements begin.
  const Variable *variable = nullptr; ///< If `name` is nothing more.
  std::vector<Range> ranges;
};

/// What a clause asks to be done with its items, on a device that has memory of its own.
struct Transfer {
  bool copiesIn = false;
  bool copiesOut = false;
  bool isAlways = false; ///< Even if the data is there already, or is to stay.
  bool mustBePresent = false;
  bool isFinal = false; ///< The data leaves, however often it was mapped.
  bool isZeroed = false;
};

struct Clause {
  std::string name; ///< Empty for what is in the directive's own parentheses: `critical(name)`.
  Span span;
  /// The words and operators before a colon, or all of them if they are keywords.
  std::vector<std::string> modifiers;
  Span lastModifier;
  std::vector<Item> items;
  const Expr *value = nullptr;
  std::optional<Transfer> transfer;
  bool isKnown = true; ///< Otherwise only its name was read.

  bool has(std::string_view modifier) const;
  /// Of a reduction: `Add` for `-` too, and `None` for one that the program declares.
  Operator reduces() const;
};

/// An OpenMP or OpenACC directive. Its spans are not exact if a macro writes it.
struct Directive {
  Dialect dialect = Dialect::OpenMp;
  std::string name;         ///< `target teams distribute`.
  Span span;                ///< From `#` or `_Pragma`.
  Span words;               ///< The name.
  Span text;                ///< The name and the clauses.
  std::vector<Leaf> leaves; ///< The outermost first.
  std::vector<Clause> clauses;
  const Stmt *statement = nullptr; ///< None if it is about declarations, or is not known.

  bool isOpenAcc() const { return dialect == Dialect::OpenAcc; }
  bool has(Leaf leaf) const;
  const Clause *find(std::string_view clause) const;
  /// The first clause with one of these names that lists `variable`, and the item.
  std::pair<const Clause *, const Item *>
  listing(const Variable &variable, std::initializer_list<std::string_view> names) const;
  /// The same among the clauses that move data.
  std::pair<const Clause *, const Item *> mapping(const Variable &variable) const;

  bool isOnLoop() const;
  bool offloads() const { return has(Leaf::Target) || has(Leaf::Kernels); }
  bool movesData() const;
  /// Whether the program goes on without waiting for it to end.
  bool isDeferred() const;
  /// The loops that it shares out, the outermost first, and more inside if they are too few.
  std::vector<const Stmt *> loops(size_t fewest = 1) const;
};

struct Program;

/// Whether a directive keeps the global on the device for as long as the program runs.
bool isOnDevice(const Program &program, const Variable &variable);
/// Whether a directive lets device code name the global, if only once a clause has mapped it.
bool isKnownToDevice(const Program &program, const Variable &variable);
/// Whether a directive has `function` compiled for the device.
bool isRoutine(const Program &program, const Function &function);

/// The variable that a loop's step assigns.
const Variable *steppedBy(const Stmt &loop);

/// The word for `op` in a `reduction` clause.
std::string reductionName(Operator op);

} // namespace pwadvise
