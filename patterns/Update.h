#pragma once

#include "model/Program.h"

#include <map>

namespace pwadvise::patterns {

/// A statement that folds a value into a place with an associative operator, and does nothing else
/// with what the place held:
///
///   s += x;    s = x + s - y;    m = fmax(m, x);    m = x > m ? x : m;    if (x > m) m = x;
struct Update {
  const Stmt *statement = nullptr;
  Operator op = Operator::None;     ///< `Add` for subtraction too, and `Multiply` for division.
  std::vector<const Expr *> places; ///< Each mention of the place; the one assigned is first.
  bool isAtomicForm = false;        ///< `#pragma omp atomic` accepts it as it is written.
  /// Operands that the running value decides whether to evaluate, as in `ok = ok && x`.
  std::vector<const Expr *> shortCircuited;

  const Type &type() const { return *places.front()->type; }
};

/// `statement` as an update of what `previous` holds, if it assigns that, with more folded in, to
/// another place: `a[i] += a[i - 1]`. The places are then the mentions of `previous`.
std::optional<Update> updateFrom(const Stmt &statement, const Expr &previous);

/// The updates inside `code`, under each of their mentions of their place.
std::map<const Expr *, Update> updatesIn(const Stmt &code);

} // namespace pwadvise::patterns
