// Finds the nests whose points read the same elements, row by row and column by column.

#include "plan/Tuner.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::plan {
namespace {

using namespace analysis;
using patterns::Chain;

/// A block may have 48 KiB, and each value that its points carry takes 32 registers.
constexpr uint64_t MostTileBytes = 44 << 10;
constexpr size_t MostCarried = 3;

bool isNumber(const Type &type) { return (type.isIntegral() || type.isFloating()) && !type.isEnum; }

/// The points of the box that the nest lacks run the inner loop too, and their results are dropped.
/// So that must only read, and only what some point of the same row or column does.
class ProductFinder {
public:
  ProductFinder(Draft &draft, const Chain &band, const Loop &inner)
      : draft(draft), nest(draft.nest()), band(band), inner(inner), body(*band.back()->stmt->body) {
  }

  std::optional<Product> find() {
    if (!hasShape() || !findCarried() ||
        !llvm::all_of(nest.accesses, [&](const Access &access) { return admit(access); }))
      return std::nullopt;
    uint64_t bytes = 0;
    std::set<size_t> axes;
    for (const Product::Operand &operand : product.operands) {
      bytes += operand.places.front()->type->bytes * Product::Depth *
               (Product::Side * Product::Points + 1);
      axes.insert(operand.axis);
    }
    if (axes.size() < band.size() || bytes > MostTileBytes) return std::nullopt;

    for (Product::Operand &operand : product.operands)
      operand.name = draft.declare(operand.name + "_tile").name;
    const Loop &columns = *band.back();
    const Formula first = spanOf(columns.counter->first, band).first,
                  last = spanOf(columns.counter->bound, band).second;
    const std::string name = columns.counter->variable->identifier();
    draft.require(less(first, last + 1));
    product.box = {takeHeader(draft, *band.front()),
                   {columns.stmt, columns.counter->variable, draft.hoisted(first, name + "_start"),
                    draft.hoisted(last - first + 1, name + "_count"), Integer(1)}};
    product.inner = takeSlopedHeader(draft, inner);
    return product;
  }

private:
  bool hasShape() const {
    const Loop &rows = *band.front(), &columns = *band.back();
    auto isGentle = [&](const Formula &end) {
      const Formula slope = end.substitute(*rows.index, *rows.index + 1) - end;
      return slope == 0 || slope == 1 || slope == -1;
    };
    auto isPlain = [&](const Loop *loop) {
      return hasSetRange(*loop) && startsCounter(*loop) && loop->counter->step == 1 &&
             isLong(draft, *loop) && !loop->counter->variable->type->isEnum &&
             !loop->stmt->body->declaresMore && canEditBody(*loop->stmt);
    };
    bool isSafe = true;
    forEachStmt(*inner.stmt->body, [&](const Stmt &stmt) {
      isSafe &= !stmt.expr || (!mayTrap(*stmt.expr) && !anyExpr(*stmt.expr, [](const Expr &part) {
        return part.callee && part.callee->body;
      }));
    });
    // Each row has points, so the rows together reach every column of the box.
    const bool isBox =
        !columns.turns().mentions(isInner) && !columns.counter->first.mentions(isInner);
    return isSafe && nest.loops.size() == band.size() + 1 && isPlain(&rows) && isPlain(&columns) &&
           isPlain(&inner) && isGentle(columns.counter->first) &&
           isGentle(columns.counter->bound) &&
           (isBox || draft.context.solver.implies(rows.domain(), columns.runs())) &&
           !inner.turns().mentions(isInner) && !inner.counter->first.mentions(isInner) &&
           inner.reached == columns.domain() && !inner.mayStopEarly && !checkPlace(*inner.stmt) &&
           (inner.stmt == &body || inner.stmt->parent == &body) && !isContinued(*columns.stmt) &&
           !isLiveInside(*inner.counter->variable);
  }

  /// Whether the body uses the variable outside the inner loop.
  bool isLiveInside(const Variable &variable) const {
    return llvm::any_of(body.children, [&](const Stmt *stmt) {
      return stmt != inner.stmt && mentions(*stmt, variable);
    });
  }

  bool isBeforeInner(const Stmt &stmt) const { return stmt.span.end <= inner.stmt->span.begin; }

  bool findCarried() {
    std::set<std::string> names;
    for (const Variable *variable : nest.declared)
      if (draft.kernel.loop().contains(variable->declaration) &&
          !names.insert(variable->name).second)
        return false;
    for (const Accumulator &each : draft.kernel.accumulators)
      product.carried.push_back(each.variable);
    for (const Access &access : nest.accesses) {
      const Variable *variable = access.base.object;
      if (!variable || !isOwnedByIteration(draft, *variable) || !body.contains(access.statement) ||
          variable == inner.counter->variable || inner.stmt->contains(variable->declaration) ||
          llvm::any_of(band,
                       [&](const Loop *loop) { return loop->counter->variable == variable; }) ||
          llvm::is_contained(product.carried, variable))
        continue;
      const bool isSetBefore =
          (variable->declaration && body.contains(variable->declaration) &&
           isBeforeInner(*variable->declaration)) ||
          (inner.stmt != &body && llvm::any_of(body.children, [&](const Stmt *stmt) {
             return isBeforeInner(*stmt) && mentions(*stmt, *variable);
           }));
      if (!isSetBefore && mentions(*inner.stmt, *variable) && inner.stmt != &body &&
          isLiveInside(*variable))
        return false;
      if (!isSetBefore) continue;
      if (!isNumber(*variable->type)) return false;
      product.carried.push_back(variable);
    }
    auto isCarried = [&](const Variable *variable) {
      return !body.contains(variable->declaration) || !isBeforeInner(*variable->declaration) ||
             llvm::is_contained(product.carried, variable);
    };
    return product.carried.size() <= MostCarried && llvm::all_of(nest.declared, isCarried);
  }

  bool admit(const Access &access) {
    const Base &base = access.base;
    if (!inner.stmt->body->contains(access.statement) ||
        llvm::any_of(draft.kernel.accumulators, [&](const Accumulator &each) {
          return llvm::is_contained(each.places, access.place);
        }))
      return true;
    if (base.object && isOwnedByIteration(draft, *base.object))
      return base.isScalarVariable() && !base.object->type->isPointer();
    if (access.isWrite || base.isUnknown()) return false;
    if (base.isScalarVariable() || draft.nest().invariants.contains(access.place)) return true;
    const bool followsRows = access.follows(*band.front()),
               followsColumns = access.follows(*band.back());
    auto isChanged = [&](const Access &other) { return other.isWrite && other.base == base; };
    auto isForeseen = [](const Step &step) { return !step.index.mentions(isVarying); };
    if ((followsRows && followsColumns) || access.domain != inner.domain() ||
        !llvm::all_of(access.path, isForeseen) || llvm::any_of(nest.accesses, isChanged) ||
        mayHaveTwin(draft, base))
      return false;
    if ((followsRows || followsColumns) && access.follows(inner) && canBeMoved(*access.place))
      addOperand(access, followsColumns);
    // A subscript may come from a carried variable, which a dropped point lacks.
    return !anyExpr(*access.place, [&](const Expr &part) {
      return part.variable && llvm::is_contained(product.carried, part.variable);
    });
  }

  /// Whether its text needs only the counters.
  bool canBeMoved(const Expr &place) const {
    return place.span.exact && isNumber(*place.type) && isPure(place) &&
           !anyExpr(place, [&](const Expr &part) {
             return part.variable && part.variable != inner.counter->variable &&
                    llvm::none_of(band,
                                  [&](const Loop *loop) {
                                    return loop->counter->variable == part.variable;
                                  }) &&
                    !draft.isSteady(*part.variable);
           });
  }

  void addOperand(const Access &access, size_t axis) {
    const Variable &other = *band[1 - axis]->counter->variable;
    if (anyExpr(*access.place, [&](const Expr &part) { return part.variable == &other; })) return;
    auto known = llvm::find_if(product.operands, [&](const Product::Operand &each) {
      return sameExpr(*each.places.front(), *access.place);
    });
    if (known != product.operands.end()) return known->places.push_back(access.place);
    product.operands.push_back(
        {{access.place},
         access.base.name() + "_" + band[axis]->counter->variable->identifier(),
         axis,
         runsAlong(access, inner)});
  }

  Draft &draft;
  const Nest &nest;
  const Chain &band;
  const Loop &inner;
  const Stmt &body;
  Product product;
};

} // namespace

std::optional<Product> productFor(Draft &draft, const Chain &band) {
  const Chain inner = loopsIn(draft, *band.back());
  if (band.size() != 2 || inner.size() != 1) return std::nullopt;
  return ProductFinder(draft, band, *inner.front()).find();
}

} // namespace pwadvise::plan
