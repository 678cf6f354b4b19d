#pragma once

#include "analysis/Dependence.h"
#include "patterns/Update.h"

namespace pwadvise::patterns {

/// Fewer iterations than this cannot keep a host's cores evenly busy, let alone a device.
inline constexpr int64_t FewIterations = 64;

/// How reductions are done.
enum class Strategy { Auto, Builtin, Atomic, Private };

struct Options {
  bool assumesNoAlias = false;
  bool keepsFloatingPointOrder = false;
  Strategy strategy = Strategy::Auto;
};

/// How the threads of a loop share a variable that it writes.
struct Scoped {
  enum class Sharing {
    Private,
    FirstPrivate,
    LastPrivate,
    Reduction,
    Stepped,  ///< Each iteration can compute it from its own number.
    Selected, ///< It belongs to a `Selection`.
    NoClause, ///< A plan has made other arrangements.
  };

  const Variable *variable;
  Sharing sharing;
  Operator op = Operator::None; ///< Of a reduction.
  std::vector<Update> updates;  ///< Of a reduction.
  const Expr *step = nullptr;   ///< The assignment that steps a floating-point variable.
};

/// Variables that end with what one iteration put in them: the last that wrote them, or the one
/// with the best key, as in `if (a[i] > best) best = a[i], where = i;`.
struct Selection {
  std::vector<const Variable *> variables;
  std::vector<const Stmt *> writes; ///< An iteration has written the variables after any of these.
  const Variable *key = nullptr;
  Operator beats = Operator::None; ///< How a better key compares with a worse.
  const Expr *indexTest = nullptr; ///< If the key is an index: `a[i] > a[where]`.
};

/// Assignments of one and the same value, whose order does not matter.
struct SameStores {
  analysis::Base base;
  std::vector<const Stmt *> statements;
  bool isSparse = false;
};

/// Accesses that are independent if the data gives each iteration elements of its own.
struct Scatter {
  analysis::Accesses accesses;
  const Assumption *assumption; ///< That it does. Without one it must be tested.
  Obstacle otherwise;
};

/// Elements of one base that several iterations update.
struct ArrayReduction {
  analysis::Accesses accesses; ///< All those to the base.
  Operator op;                 ///< Of the first update. Those of other elements may differ.
  std::vector<Update> updates; ///< Those that may meet another.
  bool hasOtherAccesses = false;
  bool isSparse = false; ///< The data decides which elements.
};

/// A running total that the iterations also use: `s += a[i]; b[i] = s;`, or `a[i] += a[i - 1]`.
struct Scan {
  analysis::Base base;
  std::vector<Update> updates; ///< In an array there is one, and its places are `a[i - 1]`.

  bool isInPlace() const { return !base.isScalarVariable(); }
  Operator op() const { return updates.front().op; }
};

/// What it takes to run the iterations of one loop in any order. Any variable that is not listed
/// can be shared.
struct Parallelism {
  std::vector<Scoped> scoped; ///< The loop's own counter too, if it is declared outside.
  std::vector<ArrayReduction> arrayReductions;
  std::vector<Selection> selections;
  std::vector<SameStores> sameStores;
  std::vector<Scatter> scatters;
  std::vector<Scan> scans; ///< Only ever of the outermost loop of a nest.
  std::vector<analysis::Requirement> requirements;

  void add(const Parallelism &other);

  const Scoped *find(const Variable &variable) const;
  bool has(Scoped::Sharing sharing) const;
  /// Whether the iterations share nothing that they write.
  bool isForall() const;
};

/// The question that each recogniser is asked: what to do about one base across one loop.
struct Question {
  analysis::Context &context;
  const analysis::Nest &nest;
  const analysis::Loop &loop;
  const std::map<const Expr *, Update> &updates;
  const analysis::Accesses &accesses;
  const Options &options;

  const analysis::Base &base() const { return accesses.front()->base; }
  const Update *updateOf(const analysis::Access &access) const;
  /// Whether a clause on the loop would govern every access: no callee names the variable itself.
  bool isLexical() const;
  /// Whether `value` is made only of constants and of variables that the loop does not write.
  bool isFixed(const Expr &value) const;
  /// The assignment, if `write` is all that a statement of the loop's own text does.
  const Expr *wholeAssignmentOf(const analysis::Access &write) const;
};

/// A recogniser's reply: nothing if the base is not its case, else what is needed or in the way.
using Answer = std::optional<OrObstacle<Parallelism>>;

using AccessTest = llvm::function_ref<bool(const analysis::Access &)>;

/// Takes the bases of `nest` to be different memory, and the loops around `loop` to stand still.
/// With `isIncluded`, it answers for a loop that makes only those accesses.
OrObstacle<Parallelism> parallelismOf(analysis::Context &context, const analysis::Nest &nest,
                                      const analysis::Loop &loop, const Options &options,
                                      AccessTest isIncluded = {});

} // namespace pwadvise::patterns
