#pragma once

#include "llvm/ADT/DynamicAPInt.h"
#include "llvm/ADT/IntrusiveRefCntPtr.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"

#include <compare>
#include <optional>
#include <vector>

namespace pwadvise::analysis {

using Integer = llvm::DynamicAPInt;

struct Atom;
struct Symbol;

using SymbolTest = llvm::function_ref<bool(const Symbol &)>;

/// A mathematical integer, as a polynomial in a normal form: `(i - 1) * n + n` is `i * n`.
/// A condition is a formula that is 0 or 1. Formulas are immutable, and cheap to copy and to
/// compare for equality. They are for one thread only.
class Formula {
public:
  struct Term {
    Integer coefficient;
    llvm::SmallVector<llvm::IntrusiveRefCntPtr<const Atom>, 2> factors; ///< Sorted.

    /// The product of the factors alone.
    Formula monomial() const;
  };

  Formula(int64_t value = 0);
  Formula(const Integer &value);
  Formula(const Symbol &symbol);
  explicit Formula(const Atom &atom);
  explicit Formula(std::vector<Term> unsorted);

  /// In order of rising degree.
  const std::vector<Term> &terms() const { return sum->terms; }
  size_t hash() const { return sum->hash; }
  std::optional<Integer> constant() const;
  Integer constantTerm() const;
  /// The atom, if the formula is nothing more.
  const Atom *atom() const;
  const Symbol *symbol() const;
  bool isTrue() const {
    return terms().size() == 1 && terms()[0].factors.empty() && terms()[0].coefficient == 1;
  }
  bool isFalse() const { return terms().empty(); }
  bool isCondition() const;
  /// Whether it has only sums, products and quotients, so that its C text has no branch.
  bool isArithmetic() const;
  /// The number of nodes in its tree.
  size_t size() const;

  std::vector<const Symbol *> symbols() const;
  bool mentions(SymbolTest test) const;
  bool mentions(const Symbol &symbol) const;
  Formula substitute(llvm::function_ref<std::optional<Formula>(const Symbol &)> valueOf) const;
  Formula substitute(const Symbol &symbol, const Formula &value) const;
  /// The same sum of products, with `replace(atom)` for each of its outermost atoms.
  Formula mapAtoms(llvm::function_ref<Formula(const Atom &)> replace) const;

  /// These compare the trees. For conditions on the values see `equal` and `less`.
  std::strong_ordering operator<=>(const Formula &other) const;
  bool operator==(const Formula &other) const {
    return hash() == other.hash() && (*this <=> other) == 0;
  }

private:
  struct Sum : llvm::RefCountedBase<Sum> {
    explicit Sum(std::vector<Term> unsorted);

    std::vector<Term> terms;
    size_t hash = 0;
  };

  llvm::IntrusiveRefCntPtr<const Sum> sum;
};

/// A part of a formula that is neither a sum nor a product.
struct Atom : llvm::RefCountedBase<Atom> {
  enum class Kind {
    Symbol,
    Quotient, ///< Rounded towards zero, as in C.
    Remainder,
    Min,
    Max,
    Select,
    // Conditions.
    NonNegative,
    Zero,
    Not,
    And,
    Or,
    Exists, ///< A condition, then the symbols that are bound in it.
  };

  const Kind kind;
  const std::vector<Formula> operands;
  const Symbol *const symbol;
  const size_t hash;

  /// The formula that is just a new atom, with nothing simplified.
  static Formula make(Kind kind, std::vector<Formula> operands, const Symbol *symbol = nullptr);

  bool binds(const Symbol &other) const;
  /// The formula of this kind over other operands, simplified.
  Formula with(const std::vector<Formula> &others) const;

private:
  Atom(Kind kind, std::vector<Formula> operands, const Symbol *symbol);
};

Formula operator+(const Formula &a, const Formula &b);
Formula operator-(const Formula &a, const Formula &b);
Formula operator-(const Formula &a);
Formula operator*(const Formula &a, const Formula &b);
Formula quotient(const Formula &a, const Formula &b);
Formula remainder(const Formula &a, const Formula &b);
Formula minimum(const Formula &a, const Formula &b);
Formula maximum(const Formula &a, const Formula &b);
Formula select(const Formula &condition, const Formula &a, const Formula &b);

Formula lessEqual(const Formula &a, const Formula &b);
Formula less(const Formula &a, const Formula &b);
Formula equal(const Formula &a, const Formula &b);
Formula between(const Formula &least, const Formula &value, const Formula &most);
Formula operator!(const Formula &condition);
Formula operator&&(const Formula &a, const Formula &b);
Formula operator||(const Formula &a, const Formula &b);
Formula allOf(const std::vector<Formula> &conditions);
Formula anyOf(const std::vector<Formula> &conditions);
/// Whether some values of the symbols that pass `isBound` make `condition` true.
Formula exists(SymbolTest isBound, const Formula &condition);

std::vector<Formula> conjunctsOf(const Formula &condition);
std::vector<Formula> disjunctsOf(const Formula &condition);

} // namespace pwadvise::analysis

template <> struct std::hash<pwadvise::analysis::Formula> {
  size_t operator()(const pwadvise::analysis::Formula &formula) const { return formula.hash(); }
};
