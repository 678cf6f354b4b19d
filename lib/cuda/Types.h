#pragma once

#include "model/Program.h"

namespace pwadvise::cuda {

/// Names the types of one function's variables in the C++ of a companion. Where it can, it keeps
/// the user's aliases and macros, so that the kernel follows them when they change.
class Types {
public:
  Types(const Contents &unit, const Function &function) : unit(unit), function(function) {}

  /// `declarator` may be a name, or have `*` or `&` before it, or be empty.
  std::string declaration(const Type &type, const std::string &declarator) const;
  /// The same without the type's own `const`.
  std::string unqualified(const Type &type, const std::string &declarator = "") const;

  bool isEnumerator(const Expr &expr) const;

private:
  std::string compose(const Type &type, std::string declarator, bool keepsConst) const;
  std::string nameOf(const Type &type) const;
  bool meansTheSame(const std::string &word) const;

  const Contents &unit;
  const Function &function;
};

/// The name that is given to a `struct`, `union` or `enum` which has none.
std::string unnamedTypeAt(Position position);

/// The type of a number in an array, as the array's declaration names it.
const Type &declaredTypeOf(const Expr &place);

} // namespace pwadvise::cuda
