#pragma once

#include "model/Source.h"

namespace pwadvise {

struct Stmt;

/// What the user has stated in a comment before a loop or a function.
struct Assumption {
  enum class Kind {
    Distinct, ///< No two iterations get the same subscript from the array `name`.
    Extent,   ///< The array `name` has `value` elements.
    Pure,     ///< The function computes its result from its arguments, and does nothing else.
  };

  Kind kind;
  std::string name;
  std::string value;
  Span span;
};

/// The one about `name` on `loop`, a loop around it or its function, if there is any.
const Assumption *assumptionOn(const Stmt &loop, Assumption::Kind kind, const std::string &name);

} // namespace pwadvise
