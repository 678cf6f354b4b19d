#pragma once

#include "patterns/Update.h"

namespace pwadvise::restructure {

/// Whether folding a value in twice with `op` is the same as folding it in once.
bool isIdempotent(Operator op);
/// Whether folding `value` in with `op` changes nothing.
bool isIdentity(const Expr &value, Operator op);
/// Whether the declaration of `variable` fills it, or the block that it points to, with such
/// values.
bool startsAsIdentity(const Variable &variable, Operator op);

using PlaceTest = llvm::function_ref<bool(const Expr &)>;

/// The places of the partial results that make up `value`, if folding it in with `op` once for each
/// thread gives what folding it in once for their totals would. So does `h * part` in a sum, but
/// not `part + 1` or `part / count`.
std::optional<std::vector<const Expr *>> partsIn(const Expr &value, Operator op, PlaceTest isPart);
/// The same for what `update` folds in.
std::optional<std::vector<const Expr *>> partsIn(const patterns::Update &update, PlaceTest isPart);

} // namespace pwadvise::restructure
