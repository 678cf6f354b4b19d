// An execution spans the code that builds a program's structs as well as the code that uses them,
// so it remembers the pointers and integers in members. Elsewhere a load is simply not known.

#include "analysis/Facts.h"
#include "analysis/Walker.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::analysis {
namespace {

bool isCell(const Place &place, const Type &type) {
  return (type.isIntegral() || type.isPointer()) && !place.path.empty() &&
         place.path.back().field && !place.path.back().field->sharesStorage &&
         llvm::none_of(place.path, [](const Step &step) { return step.index.mentions(isInner); });
}

Walker::CellName nameOf(const Place &place) {
  Walker::CellName name{place.base, {}};
  for (const Step &step : place.path) name.second.emplace_back(step.field, step.index);
  return name;
}

} // namespace

Value Walker::recall(const Place &place, const Expr &source, const Expr *loading) {
  const Type &type = *source.type;
  const bool isKept = isCell(place, type);
  if (auto known = isKept && !isAlone ? cells.find(nameOf(place)) : cells.end();
      known != cells.end()) {
    const Cell &cell = known->second;
    std::vector<Formula> here = conjunctsOf(state.reach);
    auto stillHolds = [&](const Formula &part) { return llvm::is_contained(here, part); };
    if (cell.value.depth <= depth() &&
        (cell.value.target || llvm::all_of(conjunctsOf(cell.reach), stillHolds)))
      return cell.value;
  }

  unsigned deepest = isAlone ? depth() : depthOf(place), written = 0;
  for (const Loop *loop = current; loop; loop = loop->parent)
    if (!loop->isScope && mayWrite(writesOf(*loop), place))
      written = std::max(written, loop->depth);
  if (type.isPointer() && !isKept && written <= 1 && !type.isIterator && !type.isReference &&
      !place.path.empty()) {
    Value row = rowAt(place, source);
    row.target->base.depth = place.base.depth;
    return row;
  }

  deepest = std::max(deepest, written);
  Value value = unknown(type, deepest, loading);
  if (value.target && source.field && source.field->ownsTarget) {
    value.target->base.depth = place.base.depth;
    execution->blocks.try_emplace(value.target->base.pointer);
  }
  if (isKept) cells[nameOf(place)] = {place, value, 1};
  return value;
}

void Walker::remember(const Place &place, const Type &type, const Value &value) {
  if (isCell(place, type))
    cells[nameOf(place)] = {place, value, state.reach};
  else if (value.target)
    execution->scattered.insert(value.target->base);
}

/// A pointer that is one of two. If only one of them leads to anything, as after `if (!p) p =
/// malloc(n)`, it is taken to be that.
Value Walker::pick(const Value &a, const Value &b, unsigned deepest, const Type &type) {
  bool isFirstKnown = execution->isIdentified(a.target->base);
  if (isFirstKnown != execution->isIdentified(b.target->base)) return isFirstKnown ? a : b;
  execution->scattered.insert({a.target->base, b.target->base});
  return unknown(type, deepest);
}

/// Notes that `result`, an unknown, has no data in it if `operands` have none.
Value Walker::computedFrom(std::initializer_list<Value> operands, Value result) {
  auto isData = [&](const Symbol &symbol) {
    return isVarying(symbol) && !execution->computed.contains(&symbol);
  };
  auto hasData = [&](const Value &operand) {
    return !operand.number || operand.number->mentions(isData);
  };
  if (execution && result.number && llvm::none_of(operands, hasData))
    execution->computed.insert(result.number->symbol());
  return result;
}

void Walker::forgetCellsIn(const Place &place) {
  const Copy written{.own = place.base, .path = place.path};
  for (auto cell = cells.lower_bound({place.base, {}});
       cell != cells.end() && cell->first.first == place.base;)
    cell = written.isTouchedBy({place.base, cell->second.place.path}) ? cells.erase(cell)
                                                                      : std::next(cell);
}

void Walker::noteBlock(const Value &block, llvm::ArrayRef<const Expr *> factors, int64_t unit) {
  if (!execution || !block.target) return;
  std::optional<Formula> bytes = unit > 0 ? std::optional<Formula>(unit) : std::nullopt;
  for (const Expr *factor : factors) {
    std::optional<Formula> own = isPure(*factor) ? evaluate(*factor).number : std::nullopt;
    bytes = bytes && own ? std::optional(*bytes * today(*own)) : std::nullopt;
  }
  execution->blocks[block.target->base.pointer] = bytes;
  if (factors.size() == 1) execution->blankBlocks.insert(block.target->base.pointer);
}

std::optional<Formula> Walker::extentOf(const Base &base, const Type &array) {
  if (auto known = extents.find(array.extent); known != extents.end()) return known->second;
  if (base.variable()) return analysis::extentOf(context, root, *base.variable(), array);
  return execution && array.extent ? std::optional<Formula>(array.extent->value) : std::nullopt;
}

} // namespace pwadvise::analysis
