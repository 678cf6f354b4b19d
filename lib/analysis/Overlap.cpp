#include "analysis/Overlap.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::analysis {
namespace {

bool mayShareStorage(const Type &a, const Type &b) {
  auto isBytes = [](const Type &type) {
    return !type.isScalar() || type.is(Type::Kind::Complex) ||
           (type.is(Type::Kind::Integer) && type.bytes == 1);
  };
  return isBytes(a) || isBytes(b) || (a.kind == b.kind && a.bytes == b.bytes);
}

/// Programs do view one buffer as arrays of two types, whatever C says, but not a lone value.
bool areApartByType(const Accesses &lone, const Accesses &others) {
  return llvm::all_of(lone, [&](const Access *one) {
    bool isLone =
        one->path.empty() || (one->path.back().field && !one->path.back().field->sharesStorage);
    return isLone && llvm::none_of(others, [&](const Access *other) {
             return mayShareStorage(*one->place->type, *other->place->type);
           });
  });
}

Referent referentOf(const Base &base) {
  return {base.isUnknown() ? nullptr : base.variable(), /*isPointee=*/!base.object};
}

} // namespace

Separation separationOf(const Context &context, const Nest &nest, const Accesses &a,
                        const Accesses &b) {
  const Base &first = a.front()->base, &second = b.front()->base;
  // Nothing that existed before the nest can point to a variable that is declared in it.
  bool isEitherNew = first.depth > 0 || second.depth > 0;
  if (isEitherNew && !first.isUnknown() && !second.isUnknown()) return Separation::Apart;
  Separation separation =
      separationOf(context.usage, referentOf(first), referentOf(second), *nest.root().stmt);
  if (separation != Separation::Unknown) return separation;
  if (!areApartByType(a, b) && !areApartByType(b, a)) return Separation::Unknown;
  return first.isScalarVariable() || second.isScalarVariable() ? Separation::Apart
                                                               : Separation::Restricted;
}

} // namespace pwadvise::analysis
