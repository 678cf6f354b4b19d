#pragma once

#include "analysis/Stretch.h"

namespace pwadvise::analysis {

/// A member, or the values of one subscript. An end that is not known is left out.
struct Side {
  const Field *field = nullptr;
  std::optional<Formula> first;
  std::optional<Formula> last;
  std::optional<Formula> extent;
};

/// A rectangular part of a base. With no sides it is all of it.
using Box = std::vector<Side>;

struct Construct;

/// The memory that an item of a clause stands for, or that a construct maps without being told to.
struct Section {
  const Construct *construct;
  const Clause *clause = nullptr; ///< None, like `item`, if it is implicit.
  const Item *item = nullptr;
  const Expr *name;
  Transfer transfer;
  Base base;
  Box box;
  size_t ranged = 0; ///< The side that the item's first range is on.
  /// What the item leads on to: the target of a bare pointer, or the rows of `table[0:n][0:m]`.
  std::optional<Base> beyond;
};

/// A variable, or a part of one, of which a construct has copies.
struct Copy {
  enum class Kind { Private, FirstPrivate, LastPrivate, Linear, Reduction };

  Kind kind;
  const Clause *clause; ///< None, like `item`, if a rule of the standard makes the copy.
  const Item *item;
  const Expr *name;
  const Variable *variable; ///< None for a member or an element.
  Base original;
  Base own;
  std::vector<Step> path;

  bool isTouchedBy(const Access &access) const;
};

/// One execution of a directive's statement.
///
/// The teams and threads that it starts are described as loops, whose index is a thread's number.
/// What is declared inside one, or made private, is then deeper than the loop and so not shared.
struct Construct {
  const Directive *directive;
  const Construct *parent;
  const Loop *around; ///< The innermost loop outside it.
  Formula reached;
  Formula condition = 1;        ///< Its `if` clause.
  const Loop *device = nullptr; ///< Holds what it runs on a device.
  const Loop *teams = nullptr;  ///< Or gangs.
  const Loop *threads = nullptr;
  const Loop *scope = nullptr;     ///< The innermost of its own, which its copies belong to.
  std::vector<const Loop *> loops; ///< Those that it shares out.
  size_t first = 0, end = 0;       ///< Of its accesses.
  size_t begun = 0, ended = 0;     ///< Of its events.
  std::vector<Copy> copies;
  std::list<Section> sections;  ///< Of its data clauses, and of `depend`.
  std::optional<Formula> value; ///< Of `safelen` or `async`.

  bool has(Leaf leaf) const { return directive->has(leaf); }
  bool contains(const Construct *other) const;
  /// This one, or the nearest around it, that has `leaf`.
  const Construct *nearest(Leaf leaf) const;
  /// The same for one that runs on a device.
  const Construct *kernel() const;
};

/// Something that happens between two accesses.
struct Event {
  enum class Kind {
    Begin,
    End,
    Barrier, ///< Of the threads around `construct`, which has just ended.
    Lock,    ///< Of `base`.
    Unlock,
    Wait,     ///< By a call, for all that is asynchronous.
    Stateful, ///< A call of a library function that is not reentrant.
    Query,    ///< `answer` is positive if `base` is on the device.
    Exchange, ///< The pointers to `base` and `other` are swapped.
    Unseen,   ///< Code runs that is not in view, for `reason`.
    Lost,     ///< The same for code that is not followed, and may hold directives.
  };

  Kind kind;
  size_t position; ///< How many accesses come before it.
  const Construct *construct;
  const Loop *loop;
  Formula reached;
  Span span;
  Base base;
  Base other;
  std::string reason;
  const Symbol *answer = nullptr;
};

/// A stretch as its directives have it run.
struct Execution : Course {
  std::list<Construct> constructs; ///< In the order in which they begin.
  std::vector<Event> events;
  std::vector<const Construct *> owners; ///< For each access, the innermost construct around it.
  /// The pointers to blocks that it allocates, with their bytes if those are known.
  std::map<const Symbol *, std::optional<Formula>> blocks;
  std::set<const Symbol *> blankBlocks; ///< Those of them that need not start with any values.
  std::set<Base> scattered; ///< Pointers into these are stored where they are not followed.
  /// Values that a thread reads while it keeps the others out, as in `mine = next++`.
  std::set<const Symbol *> drawn;
  /// Varying values that come from arithmetic which is not followed, and not from data.
  std::set<const Symbol *> computed;
  std::set<const Expr *> rowOverflows; ///< The places whose subscript runs into another row.
  std::set<const Symbol *> deviceAddresses;
  bool asksForThreadNumber = false;

  size_t positionOf(const Access &access) const { return &access - nest.accesses.data(); }
  const Construct *ownerOf(const Access &access) const { return owners[positionOf(access)]; }
  llvm::ArrayRef<Access> accessesOf(const Construct &construct) const {
    return llvm::ArrayRef(nest.accesses).slice(construct.first, construct.end - construct.first);
  }
  llvm::ArrayRef<Event> eventsOf(const Construct &construct) const {
    return llvm::ArrayRef(events).slice(construct.begun, construct.ended - construct.begun);
  }
  /// Whether `base` is sure to be other memory than every other base of which that is said.
  bool isIdentified(const Base &base) const;
};

/// Executes `stmt` and the functions that it calls. Worksharing with no threads in view is taken to
/// be reached by a team, each of whose threads has called the function.
std::unique_ptr<Execution> execute(Context &context, const Stmt &stmt);

} // namespace pwadvise::analysis
