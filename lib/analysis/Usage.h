#pragma once

#include "model/Program.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

namespace pwadvise::analysis {

/// A number for each step of a function, rising in the order in which its text is executed.
using Moment = unsigned;

/// An expression, and where it is evaluated.
struct Use {
  const Expr *expr;
  const Stmt *statement; ///< None in the initialiser of a global.
  Moment moment;
};

/// Whether `callee` only follows the pointer that it is passed at `position`, and keeps no copy.
bool forgets(const Function &callee, size_t position, unsigned depth = 0);

/// An index of where the program changes each variable and calls each function.
class Usage {
public:
  explicit Usage(const Program &program);

  /// Assignments to the variable or a part of it, and library calls that fill it in.
  const std::vector<Use> &changesOf(const Variable &variable) const;
  /// Those of them from one moment up to another.
  llvm::ArrayRef<Use> changesOf(const Variable &variable, Moment from, Moment to) const;
  const std::vector<Use> &callsOf(const Function &function) const;

  /// What is assigned to a member that is a pointer, in any object, and whether that is all.
  llvm::ArrayRef<const Expr *> valuesOf(const Field &field) const;
  bool seesAllValuesOf(const Field &field) const;

  /// Whether code that is out of view is given any pointer, or can find one in a global.
  bool showsPointers() const { return passesPointers; }

  /// The program's variables of static storage that code out of view can reach by calling back, if
  /// it does not enter `caller` again.
  const std::set<const Variable *> &staticsOfCallbacks(const Function &caller) const;

  /// Whether some pointer may lead to the variable.
  bool escapes(const Variable &variable) const;
  /// Whether a pointer to it may outlive the calls that it is passed to.
  bool isRetained(const Variable &variable) const {
    return retained.contains(&variable) || !seesAllUsesOf(variable);
  }
  bool seesAllUsesOf(const Variable &variable) const;
  bool seesAllCallsOf(const Function &function) const;
  /// Whether something that is not in the model, such as code that is switched off, may change it.
  bool isUnsteady(const Variable &variable) const {
    return variable.type->isVolatile || changedByFlags.contains(&variable);
  }
  /// Whether the variable keeps its first value for as long as it lives.
  bool isNeverChanged(const Variable &variable) const;
  /// The initialiser of a global or static variable that is never changed, unless what it reads may
  /// have been different when it ran.
  const Expr *lastingValueOf(const Variable &variable) const;
  /// The library function with which the program starts threads, if it does.
  const Function *threadStarter() const { return startsThreads; }
  /// Whether control may arrive at a statement of `function` other than through what encloses it.
  bool hasJumps(const Function &function) const { return jumping.contains(&function); }

  /// Whether `function` has a statement, such as `try`, that is not modelled and holds others.
  bool hasOpaqueBlock(const Function &function) const { return opaque.contains(&function); }

  Moment startOf(const Stmt &stmt) const { return moments.lookup(&stmt).start; }
  /// Just before `stmt.expr` is evaluated.
  Moment testOf(const Stmt &stmt) const { return moments.lookup(&stmt).test; }
  Moment endOf(const Stmt &stmt) const { return moments.lookup(&stmt).end; }

  /// Whether `variable` has the same value on reaching `at` as it had at `since`, a moment that
  /// every path to `at` goes through.
  bool isUnchanged(const Variable &variable, Moment since, const Stmt &at) const;

  /// The expression whose value `variable` is sure to have on reaching `at`, if there is one.
  const Expr *definitionAt(const Variable &variable, const Stmt &at) const;

  /// Whether its name, written just before `at`, would mean `variable`.
  bool isNameable(const Variable &variable, const Stmt &at) const;

private:
  struct Moments {
    Moment start = 0, test = 0, end = 0;
  };

  /// A statement that declares a name in the scope that it stands in.
  struct Declarer {
    const Stmt *statement;
    const Variable *variable;
  };

  void indexNames(const Stmt &part, const Stmt &declarer, const Stmt &scope);
  void indexInactiveCode(const Program &program, const InactiveCode &code);
  void index(const Stmt &stmt);
  void index(const Expr &expr, const Stmt *stmt);
  void indexMembers(const Expr &expr);
  void indexPlace(const Expr &place, const Stmt *stmt);
  void indexCall(const Expr &call, const Stmt *stmt);
  bool mayChange(const Variable &variable, const Function &function, Moment from, Moment to) const;

  Moment now = 0;
  std::vector<const Function *> bodies;
  mutable std::map<const Function *, std::set<const Variable *>> calledBack;
  bool isWholeProgram = false;
  bool callsUnseenCode = false;
  bool passesPointers = false;
  bool hidesMembers = false; ///< Pointers in structs may be set in ways that `memberValues` misses.
  llvm::DenseMap<const Field *, std::vector<const Expr *>> memberValues;
  llvm::DenseSet<const Field *> lostMembers;
  const Function *startsThreads = nullptr;
  llvm::DenseMap<const Stmt *, Moments> moments;
  llvm::DenseMap<const Variable *, std::vector<Use>> changes;
  llvm::DenseMap<const Function *, std::vector<Use>> calls;
  llvm::DenseSet<const Variable *> escaped;
  llvm::DenseSet<const Variable *> retained;
  llvm::DenseSet<const Expr *>
      lent; ///< Places whose address is an argument that the callee forgets.
  llvm::DenseSet<const Variable *> changedByFlags; ///< In code that is switched off.
  llvm::DenseSet<const Function *> calledByFlags;
  llvm::DenseSet<const Function *> jumping;
  llvm::DenseSet<const Function *> opaque;
  /// By the statement that they stand in and the name, in the order of the text.
  llvm::DenseMap<std::pair<const Stmt *, llvm::StringRef>, llvm::SmallVector<Declarer, 1>>
      declarers;
  std::vector<Moment> excursions;    ///< Calls and opaque code, which may change any global.
  std::vector<Moment> pointerWrites; ///< What may change an integer or a pointer that has escaped.
};

} // namespace pwadvise::analysis
