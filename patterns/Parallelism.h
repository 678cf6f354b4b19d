#pragma once

#include "analysis/Dependence.h"
#include "patterns/Update.h"

namespace pwadvise::patterns {

struct Options {
  bool assumesNoAlias = false;
  bool keepsFloatingPointOrder = false;
};

/// How the threads of a loop share a variable that it writes.
struct Scoped {
  enum class Sharing { Private, FirstPrivate, LastPrivate, Reduction };

  const Variable *variable;
  Sharing sharing;
  Operator op = Operator::None; ///< Of a reduction.
};

/// Elements of one base that several iterations update.
struct ArrayReduction {
  analysis::Accesses accesses; ///< All those to the base.
  Operator op;                 ///< Of the first update. Those of other elements may differ.
  std::vector<Update> updates; ///< Those that may meet another.
  bool hasOtherAccesses = false;
  bool isSparse = false; ///< The data decides which elements.
};

/// What it takes to run the iterations of one loop in any order. Any variable that is not listed
/// can be shared.
struct Parallelism {
  std::vector<Scoped> scoped; ///< The loop's own counter too, if it is declared outside.
  std::vector<ArrayReduction> arrayReductions;
  std::vector<analysis::Requirement> requirements;

  const Scoped *find(const Variable &variable) const;
  bool has(Scoped::Sharing sharing) const;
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
};

/// A recogniser's reply: nothing if the base is not its case, else what is needed or in the way.
using Answer = std::optional<OrObstacle<Parallelism>>;

/// Takes the bases of `nest` to be different memory, and the loops around `loop` to stand still.
OrObstacle<Parallelism> parallelismOf(analysis::Context &context, const analysis::Nest &nest,
                                      const analysis::Loop &loop, const Options &options);

} // namespace pwadvise::patterns
