#include "analysis/Facts.h"
#include "analysis/Walker.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::analysis {
namespace {

using Kind = Expr::Kind;

/// An unknown pointer is a new base in each walk, so all of them are one to the lessons.
Base keyOf(const Base &base) {
  return base.isUnknown() || (base.rows && keyOf(base.rows->table) == Base()) ? Base() : base;
}

const Field *firstMemberOf(const Place &place) {
  auto member = llvm::find_if(place.path, [](const Step &step) { return step.field; });
  return member == place.path.end() || member->field->sharesStorage ? nullptr : member->field;
}

/// What the lessons say of a write to `place`, beside its base. Behind unknown pointers, elements
/// of different kinds count as different members.
const Field *partOf(const Place &place) {
  static const Field integers, pointers, others;
  const Field *member = firstMemberOf(place);
  if (member || keyOf(place.base) != Base() || !place.type || !place.type->isScalar())
    return member;
  return place.type->isIntegral() ? &integers : place.type->isPointer() ? &pointers : &others;
}

} // namespace

bool mayWrite(const Writes &writes, const Place &place) {
  const Base base = keyOf(place.base);
  const Field *member = partOf(place);
  if (member) return writes.contains({base, member}) || writes.contains({base, nullptr});
  auto first = writes.lower_bound({base, nullptr});
  return first != writes.end() && first->first == base;
}

Base Walker::baseOf(const Variable &variable) const {
  auto declared = declaredAt.find(&variable);
  Base base{.object = &variable, .depth = declared == declaredAt.end() ? 0 : declared->second};
  return hidden.empty() ? base : seenAs({base}, &variable).base;
}

Place Walker::locateOriginal(const Expr &place) {
  switch (place.kind) {
  case Kind::Temporary:
    declare(*place.variable,
            place.operands.empty() ? std::nullopt : std::optional(evaluate(place[0])));
    [[fallthrough]];
  case Kind::Variable:
    if (place.isCopy && !context.usage.isNeverChanged(*place.variable))
      refuse("not-modelled",
             "a lambda has its own copy of " + quote(place.variable->name) + ", which changes",
             place.span);
    return {baseOf(*place.variable), {}, place.variable->type};
  case Kind::Member: {
    Place object = locate(place[0]);
    object.path.push_back({.field = place.field});
    object.type = place.type;
    return object;
  }
  case Kind::Element: {
    Value pointer = evaluate(place[0]);
    if (!pointer.target) break;
    if (place.operands.size() == 1) return *pointer.target;
    return advance(*pointer.target, subscript(evaluate(place[1]), *place[1].type, place[1]), place);
  }
  case Kind::String: break;
  default: evaluate(place);
  }
  return {{.pointer = &context.symbols.fresh(Symbol::Kind::Varying, nullptr, depth())},
          {{}},
          place.type};
}

Place Walker::advance(Place pointer, const Formula &offset, const Expr &source) {
  if (!pointer.path.empty() && !pointer.path.back().field)
    pointer.path.back().index = pointer.path.back().index + offset;
  else if (!offset.isFalse())
    refuse("not-modelled", "it steps a pointer off the variable or member that it points to",
           source.span);
  return pointer;
}

unsigned Walker::depthOf(const Place &place) const {
  unsigned deepest = place.base.pointer ? place.base.pointer->depth : place.base.depth;
  for (const Step &step : place.path) deepest = std::max(deepest, analysis::depthOf(step.index));
  return deepest;
}

/// Subscripts are compared dimension by dimension, which is right only if each stays in its row.
/// C demands that, so it is checked only where programs are known to disregard it.
void Walker::checkRows(const Place &place, const Expr &source) {
  for (size_t at = 1; at < place.path.size(); ++at) {
    const Step &step = place.path[at], &outer = place.path[at - 1];
    if (!step.extent || outer.field || step.index.mentions(isVarying)) continue;
    // An execution is long, and only the plain overflows of its constructs are reported.
    if (execution && (!construct || llvm::any_of(step.index.terms(), [](const Formula::Term &term) {
          return !term.factors.empty() && !term.monomial().symbol();
        })))
      continue;
    Formula inRow = between(0, step.index, *step.extent - 1);
    bool isSuspect = place.isComputed || outer.index.constant();
    if (!checkedRows.emplace(state.reach && inRow, isSuspect).second || today(inRow).isTrue())
      continue;
    if (state.reach.mentions(isVarying) ||
        solver.implies(today(state.reach && knownAbout(context, nest, state.reach && inRow)),
                       today(inRow)))
      continue;
    Formula runs = solver.simplify(exists(isInner, state.reach), 1).value_or(1);
    std::optional<Formula> stays = solver.simplify(!exists(isInner, state.reach && !inRow), runs);
    if (!stays) continue;
    if (solver.isImpossible(today(runs && *stays && knownAbout(context, nest, runs && *stays)))) {
      refuse("out-of-bounds", quote(spellingOf(source)) + " runs past the end of its row",
             source.span);
      if (execution) execution->rowOverflows.insert(&source);
    } else if (isSuspect) {
      nest.requirements.push_back(
          {*stays, {source.span, "this subscript must stay within its row"}});
    }
  }
}

void Walker::record(const Place &place, const Expr &source, bool isWrite) {
  if (source.type->isVolatile)
    refuse("side-effect",
           quote(spellingOf(source)) + " is volatile or atomic, so its accesses must stay in order",
           source.span, /*isProved=*/true);
  const Variable *variable = place.base.variable();
  if (variable && variable->storage == Variable::Storage::ThreadLocal)
    refuse("side-effect", "each thread would have its own " + quote(variable->name), source.span);
  if (state.reach.isFalse()) return;
  checkRows(place, source);
  nest.accesses.push_back({place.base, place.path, isWrite, state.reach, current, &source,
                           statement,
                           frames.size() == ownFrames ? nullptr : frames[ownFrames].call});
  if (!place.base.isScalarVariable() && depthOf(place) == 0 && isSpellableOnEntry(source))
    nest.fixedPlaces.insert(&source);
  if (isWrite) noteWrite(place);
}

void Walker::noteWrite(const Place &place) {
  // Elsewhere, a write through an unknown pointer is judged with the overlaps.
  if (place.base.isUnknown() && !execution) return;
  if (!cells.empty()) forgetCellsIn(place);
  for (const Loop *loop = current; loop; loop = loop->parent)
    writesOf(*loop).insert({keyOf(place.base), partOf(place)});
}

void Walker::forgetAccessesFrom(size_t first) {
  nest.accesses.resize(first);
  std::erase_if(nest.loads, [&](const auto &load) { return load.second >= first; });
  std::erase_if(nest.followed, [&](const auto &load) { return load.first >= first; });
}

Value Walker::valueOf(const Variable &scalar) {
  if (auto known = state.scalars.find(&scalar); known != state.scalars.end()) return known->second;
  if (!context.usage.isNameable(scalar, root) || scalar.type->isIterator)
    return state.scalars[&scalar] = unknown(*scalar.type, 0);
  const Symbol &symbol = context.symbols.entry(scalar);
  if (scalar.type->isIntegral()) return numberOf(symbol);
  if (!scalar.type->isPointer()) return {};
  return {.target = Place{{.pointer = &symbol}, {{}}, scalar.type->element}};
}

/// The start of the row that an entry of a table of pointers leads to.
Value Walker::rowAt(const Place &pointer, const Expr &source) {
  std::vector<const Field *> route;
  route.reserve(pointer.path.size());
  for (const Step &step : pointer.path) route.push_back(step.field);
  const Rows *&rows = tables.byRoute[{pointer.base, route}];
  if (!rows)
    rows = &tables.all.emplace_back(
        Rows{pointer.base, route.size(), source.field && source.field->ownsTarget,
             &context.symbols.fresh(Symbol::Kind::Entry, source.type, 0)});
  Place start{{.pointer = rows->symbol, .rows = rows}, pointer.path, source.type->element};
  start.path.emplace_back();
  return {.target = start, .depth = depthOf(start)};
}

Value Walker::load(const Place &place, const Expr &source, const Expr *loading) {
  size_t access = nest.accesses.size();
  record(place, source, /*isWrite=*/false);
  if (place.base.isScalarVariable()) return valueOf(*place.base.object);
  if (execution) return recall(place, source, loading);
  if (course && place.base.depth > 0 && source.field && source.field->ownsTarget)
    return allocated(*source.type);
  unsigned deepest = place.base.isUnknown() ? depth() : depthOf(place);
  bool isFixed =
      !place.base.isUnknown() && place.base.depth == 0 && !mayWrite(writesOf(nest.root()), place);
  auto isPlain = [](const Step &step) {
    return !step.field || (!step.field->sharesStorage && step.field->privateTo.empty());
  };
  if (isFixed && deepest > 0 && source.type->isPointer() && !source.type->isIterator &&
      !source.type->isReference && llvm::all_of(place.path, isPlain))
    return rowAt(place, source);

  for (const Loop *loop = current; loop && loop->depth > deepest; loop = loop->parent)
    if (mayWrite(writesOf(*loop), place)) deepest = loop->depth;
  if (const Symbol *symbol =
          loading && deepest == 0 && source.type->isScalar() ? nameOnEntry(*loading) : nullptr)
    nest.invariantValues.insert(nest.invariants[loading] = symbol);
  Value value = unknown(*source.type, deepest, loading);
  if (value.target && access < nest.accesses.size())
    nest.followed[access] = value.target->base.pointer;
  if (value.number && isVarying(*value.number->symbol()) && access < nest.accesses.size() &&
      llvm::all_of(place.path, isPlain))
    nest.loads[value.number->symbol()] = access;
  return value;
}

void Walker::store(const Place &place, const Expr &source, const Value &value) {
  // To assign to the base of an object leaves the rest of it as it was.
  if (place.type && place.type->base && place.type->identity != source.type->identity)
    record(place, source, /*isWrite=*/false);
  record(place, source, /*isWrite=*/true);
  if (place.base.isScalarVariable())
    state.scalars[place.base.object] = value;
  else if (value.target)
    nest.addressUses.push_back(&source);
  if (execution && !place.base.isScalarVariable()) remember(place, *source.type, value);
}

} // namespace pwadvise::analysis
