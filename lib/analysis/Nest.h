#pragma once

#include "analysis/Context.h"
#include "model/Diagnostic.h"

#include "llvm/ADT/ArrayRef.h"

#include <list>
#include <set>

namespace pwadvise::analysis {

struct Nest;
struct Rows;

/// A variable, or the memory that a pointer leads to. Inside a nest, different bases are taken to
/// be different memory; Overlap.h says when that is so.
struct Base {
  const Variable *object = nullptr;
  const Symbol *pointer =
      nullptr;                ///< Varying if the nest computes it in a way that is not followed.
  unsigned depth = 0;         ///< How many of the nest's loops enclose its declaration.
  const Rows *rows = nullptr; ///< If it is all that a table of pointers leads to.

  auto operator<=>(const Base &) const = default;

  /// The variable that names it: the object, or the pointer.
  const Variable *variable() const { return object ? object : pointer->variable; }
  bool isUnknown() const { return pointer && isInner(*pointer); }
  bool isScalarVariable() const { return object && object->type->isScalar(); }
  std::string name() const;
};

/// The rows of `double **a`, or of `s[i].p`, as one base. The path of an access leads to a row's
/// pointer and goes on from there, so that `a[i][j]` is treated as if `a` had two dimensions.
struct Rows {
  Base table;
  size_t steps;  ///< How many steps of a path pick the row.
  bool areOwned; ///< They are vectors, so no two overlap.
  const Symbol *symbol;
};

/// A subscript, or a member.
struct Step {
  Formula index;
  const Field *field = nullptr;
  std::optional<Formula> extent; ///< Of the array that is subscripted, if it is known.
  /// That of a row has no name here, as in a deduced type, so it is only what today's flags give.
  bool mayBeLonger = false;

  bool operator==(const Step &) const = default;
};

/// Whether two steps plainly lead to different parts.
inline bool areApart(const Step &a, const Step &b) {
  return a.field != b.field || (a.index.constant() && b.index.constant() && a.index != b.index);
}

using pwadvise::spellingOf;
/// The text of the place that `path` leads to from `base`. The subscripts must have names.
std::string spellingOf(const Base &base, llvm::ArrayRef<Step> path);

/// A variable that moves by the same amount in each iteration: `k += 2`, `*p++`.
struct Induction {
  const Variable *variable;
  Formula first; ///< On first reaching the body. Of a pointer, this is its last subscript.
  Formula step;
  std::optional<Base> base; ///< Of a pointer.
  std::vector<Step> row;    ///< The steps before that subscript.
};

/// What the header of a counted loop says.
struct Counter {
  /// None if the test is on inductions, as in `while (p != end)`. The count is then from 0.
  const Variable *variable = nullptr;
  Formula first;
  Formula bound; ///< The last value that passes the test, whether or not a step lands on it.
  Integer step;
  Operator test = Operator::None; ///< With the counter on its left; `And` if there are several.
  bool hasWiderBound = false;     ///< The counter's type does not hold every value of the bound's.
};

struct Loop {
  const Stmt *stmt = nullptr;
  const Loop *parent = nullptr;
  unsigned depth = 0; ///< 1 for the root.
  const Symbol *index = nullptr;
  std::optional<Counter> counter;
  Formula reached; ///< When the loop statement is executed.
  Formula range;   ///< The values of `index`, given that.
  bool mayStopEarly = false;
  bool isStretch = false; ///< It is no loop, but a stretch that begins with `stmt` and runs once.
  bool isScope = false;   ///< It is no loop, but the threads of a construct or their own memory.
  bool isAround = false;  ///< It holds summarised statements of a stretch.
  std::vector<Induction> inductions; ///< Also what the header sets once, with a step of 0.

  const Induction *find(const Variable &variable) const;
  /// How many iterations come before the one with this `index`.
  Formula turn() const;
  /// The number of iterations of a counted loop, or less than 1 if there are none.
  Formula turns() const;
  Formula domain() const { return reached && range; }
  bool contains(const Loop *other) const;
  /// Whether its counter picks elements that `nest` writes, as that of a time loop does not.
  bool isSpatial(const Nest &nest) const;
  bool isAscending() const { return !counter || counter->step > 0; }
  /// That a counted loop has at least this many iterations.
  Formula runs(int64_t times = 1) const;
};

struct Access {
  /// In a stretch, some accesses stand for a range, of which they are the two ends. One that is
  /// `Combined` is how a construct's copies reach the original.
  enum class Kind { Plain, Summarised, Pending, Release, Text, Filled, Combined };

  Base base;
  std::vector<Step> path;
  bool isWrite = false;
  Formula domain; ///< Exactly when it happens. What cannot be foreseen is a varying symbol.
  const Loop *loop = nullptr; ///< The innermost one around it.
  const Expr *place = nullptr;
  const Stmt *statement = nullptr; ///< In the nest's own text.
  const Expr *call = nullptr;      ///< The call there during which it happens, if any.
  Kind kind = Kind::Plain;
  bool isEnd = false; ///< Of a range.

  /// Whether data, or a formula that is not linear, decides one of its first `steps`.
  bool isUnforeseeable(size_t steps = SIZE_MAX) const;
  /// Whether a subscript depends on the counter of `loop`.
  bool follows(const Loop &loop) const;
};

/// A branch that only reports an error and ends the program.
struct Failure {
  const Stmt *branch;
  const Loop *loop;
  size_t position;            ///< How many of the nest's accesses come before it.
  bool isExcluded = false;    ///< It is proved or required never to be taken.
  bool guardsIndices = false; ///< The accesses that follow are described as happening only if not.
  std::vector<Access> reads;  ///< By the report.
};

/// A condition on the values at entry, without which the nest's description is not exact.
struct Requirement {
  Formula condition;
  Note reason;
};

/// Everything that one loop does, with the functions that it calls, in terms of the indices of its
/// loops and the values at entry.
///
///   for (i = 1; i < n; i++) { k = i - 1; b[i] = a[k]; }
///
/// has, among others, a read of a[i - 1] whose domain is 1 <= i <= n - 1.
struct Nest {
  Nest() = default;
  Nest(Nest &&) = default;
  Nest &operator=(Nest &&) = default;

  std::list<Rows> rows;
  std::list<Loop> loops;        ///< The root first.
  std::vector<Access> accesses; ///< In the order of execution within an iteration.
  std::vector<Requirement> requirements;
  std::vector<Obstacle> obstacles;
  std::vector<Failure> failures;
  std::vector<const Expr *> calls;
  std::vector<const Function *> callees; ///< The program's own, each once, with the accessors.
  const Expr *recursiveCall = nullptr;
  std::vector<const Variable *> declared; ///< In the nest or its callees.
  /// Where an address is stored, compared or made a number, so that it matters where the data is.
  std::vector<const Expr *> addressUses;
  /// The loads from memory that could as well be done before the nest, and the places that could be
  /// named there.
  std::map<const Expr *, const Symbol *> invariants;
  std::set<const Expr *> fixedPlaces;
  std::set<const Symbol *>
      invariantValues; ///< In any call of a function, where `invariants` has the last.
  /// Entry values that are safe to compute only where the nest itself computes them.
  std::vector<std::pair<const Symbol *, Formula>> readIf;
  /// What is known of varying symbols: the index of the access that loads one, or its value.
  std::map<const Symbol *, size_t> loads;
  std::map<const Symbol *, Formula> meanings;
  std::map<size_t, const Symbol *> followed; ///< The pointer that an access loads, by its index.
  /// The value that an integer has as an iteration of the root begins, where that is not known.
  std::map<const Variable *, const Symbol *> carried;

  const Loop &root() const { return loops.front(); }
  const Loop *find(const Stmt &stmt) const;
  /// Whether code outside the root's text names `variable`, and would miss one that hides it.
  bool isUsedByCallee(const Variable &variable) const;
};

Nest describe(Context &context, const Stmt &loop);

/// Whether a counted loop is sure to have fewer than `times` iterations, with today's flags.
bool isShorterThan(Context &context, const Nest &nest, const Loop &loop, int64_t times);

/// The facts and requirements that bear on `subject`.
Formula knownAbout(Context &context, const Nest &nest, const Formula &subject);

/// A readable condition on entry values under which `bad` holds in no iteration. Ways to meet it
/// that only short loops could take are left out, so it is false if no others remain.
Formula conditionAgainst(Context &context, const Nest &nest, const Formula &bad,
                         const Formula &usually = 1);

} // namespace pwadvise::analysis
