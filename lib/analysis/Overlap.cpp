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
    const Variable *variable = one->base.isUnknown() ? nullptr : one->base.variable();
    bool isReference = variable && variable->type->isReference && one->path.size() == 1;
    bool isLone = one->path.empty() || isReference ||
                  (one->path.back().field && !one->path.back().field->sharesStorage);
    return isLone && llvm::none_of(others, [&](const Access *other) {
             return mayShareStorage(*one->place->type, *other->place->type);
           });
  });
}

Referent referentOf(const Base &base) {
  return {base.isUnknown() ? nullptr : base.variable(), /*isPointee=*/!base.object};
}

bool isSealed(const Accesses &accesses) {
  return llvm::all_of(accesses, [](const Access *access) {
    return access->place->field && access->place->field->isSealed;
  });
}

/// The container, if `base` is the elements that one owns.
const Expr *ownerOf(const Base &base) {
  const Expr *pointer = base.object ? nullptr : base.pointer->expr;
  bool isOwned = pointer && pointer->is(Expr::Kind::Load) && (*pointer)[0].field &&
                 (*pointer)[0].field->ownsTarget;
  return isOwned ? (*pointer)[0].operands[0] : nullptr;
}

/// Whether `others` cannot be to the elements that a container owns: they are to the object that
/// holds the container, to another type of number, or to members where the elements have none.
bool lieOutside(const Accesses &others, const Accesses &elements) {
  const Base &owned = elements.front()->base, &base = others.front()->base;
  const Expr *holder = ownerOf(owned);
  if (!holder) return false;
  while (holder->field) holder = holder->operands[0];
  if (holder->is(Expr::Kind::Element) && holder->operands.size() == 1 && base.pointer &&
      base.variable() && loadedVariable((*holder)[0]) == base.variable() &&
      (base.variable()->isThis() || base.variable()->type->isReference))
    return true;
  const Type &element = *owned.pointer->type->element;
  return element.isScalar() && llvm::all_of(others, [&](const Access *access) {
           const Expr &place = *access->place;
           return !mayShareStorage(element, *place.type) ||
                  (element.bytes > 1 && place.field && !place.type->isFloating());
         });
}

/// Whether two containers are different objects.
bool areDifferent(const Context &context, const Expr &a, const Expr &b, const Stmt &at) {
  if (a.field && b.field)
    return a.field != b.field ? !a.field->sharesStorage : areDifferent(context, a[0], b[0], at);
  auto referent = [](const Expr &place) {
    bool isPointee = place.is(Expr::Kind::Element) && place.operands.size() == 1;
    return Referent{isPointee ? loadedVariable(place[0]) : place.variable,
                    isPointee || !place.variable};
  };
  return !sameExpr(a, b) &&
         separationOf(context.usage, referent(a), referent(b), at) == Separation::Apart;
}

} // namespace

const Expr *placeOf(Context &context, const Base &base) {
  if (base.object) return &context.loadOf(*base.object)[0];
  if (base.isUnknown() || base.rows) return nullptr;
  return &context.elementOf(base.variable() ? context.loadOf(*base.variable())
                                            : *base.pointer->expr);
}

Separation separationOf(Context &context, const Nest &nest, const Accesses &a, const Accesses &b) {
  const Base &first = a.front()->base, &second = b.front()->base;
  // Nothing that existed before the nest can point to a variable that is declared in it.
  bool isEitherNew = first.depth > 0 || second.depth > 0;
  if (isEitherNew && !first.isUnknown() && !second.isUnknown()) return Separation::Apart;
  // Rows hold data, and the tables that lead to them pointers.
  auto isTable = [](const Accesses &group) {
    return llvm::all_of(group,
                        [](const Access *access) { return access->place->type->isPointer(); });
  };
  if ((first.rows || second.rows) && (isTable(a) || isTable(b)) &&
      llvm::all_of(isTable(a) ? b : a, [](const Access *access) {
        const Type &type = *access->place->type;
        return type.isFloating() || type.is(Type::Kind::Complex) || type.isIntegral();
      }))
    return Separation::Restricted;
  auto ownsRows = [](const Base &base) { return base.rows && base.rows->areOwned; };
  if ((ownsRows(first) && second.object) || (ownsRows(second) && first.object))
    return Separation::Apart;
  if (ownsRows(first) && ownsRows(second) && ownerOf(first.rows->table) &&
      ownerOf(second.rows->table) && first.rows->steps == 2 && second.rows->steps == 2 &&
      areDifferent(context, *ownerOf(first.rows->table), *ownerOf(second.rows->table),
                   *nest.root().stmt))
    return Separation::Apart;
  if (lieOutside(a, b) || lieOutside(b, a)) return Separation::Apart;
  auto isWholeObject = [](const Access *access) {
    return access->place->type->is(Type::Kind::Record);
  };
  if ((isSealed(a) && llvm::none_of(b, isWholeObject)) ||
      (isSealed(b) && llvm::none_of(a, isWholeObject)))
    return Separation::Restricted;
  const Expr *firstOwner = ownerOf(first), *secondOwner = ownerOf(second);
  if (firstOwner && secondOwner
          ? areDifferent(context, *firstOwner, *secondOwner, *nest.root().stmt)
          : (firstOwner && second.object) || (secondOwner && first.object))
    return Separation::Apart;
  Separation separation =
      separationOf(context.usage, referentOf(first), referentOf(second), *nest.root().stmt);
  if (separation != Separation::Unknown) return separation;
  if (placeOf(context, first) && placeOf(context, second) &&
      areAlwaysApart(context.usage, *placeOf(context, first), *placeOf(context, second)))
    return Separation::Apart;
  if (!areApartByType(a, b) && !areApartByType(b, a)) {
    bool isTested = !nest.root().isStretch && context.separated.contains(nest.root().stmt) &&
                    (writes(a) || writes(b));
    // A variable may be mapped whole, which is more than was tested.
    return !isTested                       ? Separation::Unknown
           : first.object || second.object ? Separation::Restricted
                                           : Separation::Apart;
  }
  return first.isScalarVariable() || second.isScalarVariable() ? Separation::Apart
                                                               : Separation::Restricted;
}

} // namespace pwadvise::analysis
