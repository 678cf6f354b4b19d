#pragma once

#include "analysis/Formula.h"
#include "model/Expr.h"

namespace pwadvise::analysis {

/// C's operator on mathematical integers, if a formula can say it. A unary one ignores `b`.
std::optional<Formula> apply(Operator op, const Formula &a, const Formula &b);

/// `a` as `divisor * quotient + remainder`, where no term of the remainder divides.
struct Division {
  Formula quotient;
  Formula remainder;
};
Division divide(const Formula &a, const Formula &divisor);

/// What follows about the products in `subject` from multiplying two of the inequalities in
/// `known`. To isl, `k < n` and `n > 0` do not say that `k * n < n * n`.
Formula productsOf(const Formula &known, const Formula &subject);

/// A condition that is possible exactly if `condition` is, with each symbol that an equation fixes
/// replaced by its value. That lets isl see that `n * m` is `rows * cols`.
Formula expandEqualities(const Formula &condition);

} // namespace pwadvise::analysis
