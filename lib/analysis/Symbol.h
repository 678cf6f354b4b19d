#pragma once

#include "analysis/Formula.h"
#include "model/Program.h"

#include <map>

namespace pwadvise::analysis {

/// An unknown in a formula. That of a pointer is 0 if the pointer is null, and otherwise 1.
struct Symbol {
  enum class Kind {
    Constant, ///< A macro, an enumerator or a `sizeof`, which other flags may change.
    Entry,    ///< The value of a variable or an expression when the loop nest begins.
    Index,    ///< The counter of a loop in the nest.
    Varying,  ///< A value or a branch that cannot be foreseen, and is new in each iteration.
  };

  Kind kind;
  unsigned id = 0;
  const Type *type = nullptr;         ///< None for a symbol that the program has no name for.
  const Variable *variable = nullptr; ///< What it is the value of: this, or `expr`.
  const Expr *expr = nullptr;
  std::string name;    ///< Of a variable that the rewrite declares.
  unsigned depth = 0;  ///< It changes with the iterations of this many loops, the outermost first.
  bool isTwin = false; ///< It stands for another symbol in another iteration.
  std::optional<Formula> least;
  std::optional<Formula> most;

  /// That it lies between `least` and `most`.
  Formula bounds() const;
};

inline bool isConstant(const Symbol &symbol) { return symbol.kind == Symbol::Kind::Constant; }
inline bool isVarying(const Symbol &symbol) { return symbol.kind == Symbol::Kind::Varying; }
/// Whether the symbol has no value before the nest begins.
inline bool isInner(const Symbol &symbol) { return symbol.kind >= Symbol::Kind::Index; }

/// Whether the symbol is known to lie within its type. A counter is a mathematical integer.
inline bool hasLimitsOfType(const Symbol &symbol) {
  return symbol.type && symbol.type->isIntegral() && symbol.kind != Symbol::Kind::Index;
}

/// Whether the compiler can work `formula` out.
bool isCompileTime(const Formula &formula);
/// `formula`, with the values that today's flags give to its constants.
Formula today(const Formula &formula);

const Type &longType();
Integer leastOf(const Type &type);
Integer mostOf(const Type &type);

/// Owns the symbols of a program.
class Symbols {
public:
  const Symbol &entry(const Variable &variable);
  /// The number of bytes from where `pointer` points, on entry, to the end of the object.
  const Symbol &room(const Variable &pointer);
  /// The one symbol for all expressions that are the same as `expr`.
  const Symbol &named(const Expr &expr);
  /// A value that the rewrite spells as `name`: by default a `long` that it declares.
  const Symbol &introduce(std::string name, const Type &type = longType());
  Symbol &fresh(Symbol::Kind kind, const Type *type, unsigned depth);
  /// `formula` in another iteration of the loop at `depth`: what may change there is renamed.
  Formula twin(const Formula &formula, unsigned depth);

private:
  std::deque<Symbol> all;
  std::map<const Variable *, const Symbol *> ofVariables;
  std::map<const Variable *, const Symbol *> rooms;
  std::multimap<size_t, const Symbol *> ofExpressions; ///< By a hash.
  std::map<const Symbol *, const Symbol *> twins;
};

} // namespace pwadvise::analysis
