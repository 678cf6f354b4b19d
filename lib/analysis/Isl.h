#pragma once

#include "analysis/Formula.h"

#include <isl/aff.h>
#include <isl/ast.h>
#include <isl/mat.h>
#include <isl/set.h>
#include <isl/val.h>

#include <utility>

namespace pwadvise::analysis {

/// Owns an isl object. It is null once the budget has run out, which isl's C functions pass on.
/// Converting it to a pointer gives a copy, for a function that takes its argument.
template <class T, T *(*Copy)(T *), T *(*Free)(T *)> class IslHandle {
public:
  IslHandle(T *object = nullptr) : object(object) {}
  IslHandle(const IslHandle &other) : object(Copy(other.object)) {}
  IslHandle &operator=(IslHandle other) {
    std::swap(object, other.object);
    return *this;
  }
  ~IslHandle() { Free(object); }

  operator T *() const { return Copy(object); }
  /// For a function that only looks at its argument.
  T *get() const { return object; }

private:
  T *object;
};

using IslSet = IslHandle<isl_set, isl_set_copy, isl_set_free>;
using IslFunction = IslHandle<isl_pw_aff, isl_pw_aff_copy, isl_pw_aff_free>;
using IslValue = IslHandle<isl_val, isl_val_copy, isl_val_free>;

/// Translates between formulas and isl's sets and functions. Every symbol is a parameter, and so
/// is every product or quotient that isl has no notion of.
class IslSpace {
public:
  /// Only `formulas`, their parts and the bounds of their symbols can be translated.
  IslSpace(isl_ctx *isl, const std::vector<Formula> &formulas);

  const std::vector<Formula> &parameters() const { return unknowns; }

  /// The set where `condition` holds, or a larger one.
  IslSet setOf(const Formula &condition) const;
  /// The same for all of `conditions`.
  IslSet setOf(const std::vector<Formula> &conditions) const;
  IslFunction functionOf(const Formula &value) const;
  /// `set`, with no constraint on the parameters that mention a symbol which passes `test`.
  IslSet eliminate(IslSet set, SymbolTest test) const;

  std::optional<Formula> formulaOf(const IslSet &set, const IslSet &context) const;
  std::optional<Formula> formulaOf(const IslFunction &function, const IslSet &context) const;

private:
  void collect(const Formula &formula);
  IslFunction functionOf(const Atom &atom) const;
  IslValue valueOf(const Integer &number) const;
  /// Which parameter the term is a multiple of, if any.
  std::optional<int> positionOf(const Formula::Term &term) const;
  /// Adds a row for `value`, if it is linear in the parameters.
  bool addRow(isl_mat *&matrix, const Formula &value) const;
  std::optional<Formula> formulaOf(isl_ast_expr *expr) const;

  isl_ctx *isl;
  std::vector<Formula> unknowns;
  IslSet everything;
};

std::optional<Integer> integerOf(const IslValue &value);

/// Whether isl can only treat this product of atoms as a parameter.
bool isOpaque(const Formula::Term &term);

} // namespace pwadvise::analysis
