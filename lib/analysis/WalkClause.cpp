// What the clauses of a directive, and the rules for variables that are in none, do to memory.

#include "analysis/Walker.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::analysis {
namespace {

using Kind = Copy::Kind;

std::optional<Kind> kindOfCopy(const Clause &clause) {
  if (clause.name == "private") return Kind::Private;
  if (clause.name == "firstprivate") return Kind::FirstPrivate;
  if (clause.name == "lastprivate") return Kind::LastPrivate;
  if (clause.name == "linear") return Kind::Linear;
  if (clause.name == "reduction" || clause.name == "in_reduction") return Kind::Reduction;
  return std::nullopt;
}

/// The first mention of each variable that `stmt` uses and does not declare. That of a reference,
/// or of `this`, is the object.
std::vector<std::pair<const Variable *, const Expr *>> outerVariablesIn(const Stmt &stmt) {
  std::vector<std::pair<const Variable *, const Expr *>> found;
  std::set<const Variable *> seen;
  forEachExpr(stmt, [&](const Expr &expr) {
    const Variable *pointer = expr.is(Expr::Kind::Element) ? loadedVariable(expr[0]) : nullptr;
    const Variable *variable = pointer && (pointer->type->isReference || pointer->isThis())
                                   ? pointer
                               : expr.is(Expr::Kind::Variable) ? expr.variable
                                                               : nullptr;
    if (variable && !variable->name.empty() && !stmt.contains(variable->declaration) &&
        seen.insert(variable).second)
      found.emplace_back(variable, &expr);
  });
  return found;
}

bool isListed(const Directive &directive, const Variable &variable) {
  return llvm::any_of(directive.clauses, [&](const Clause &clause) {
    return clause.name != "depend" &&
           llvm::any_of(clause.items, [&](const Item &item) { return item.variable == &variable; });
  });
}

/// Whether an OpenACC loop that no other encloses reduces `variable`, which brings it back.
bool isReducedByGangs(const Stmt &stmt, const Variable &variable) {
  for (const Directive *directive : stmt.directives)
    if (directive->has(Leaf::Loop)) return directive->listing(variable, {"reduction"}).first;
  return llvm::any_of(substatementsOf(stmt),
                      [&](const Stmt *inner) { return isReducedByGangs(*inner, variable); });
}

/// Whether a kernel that lists a scalar in no clause works on a mapped one, and not on a copy.
bool mapsScalar(const Construct &kernel, const Variable &variable, const Type &type) {
  const Directive &directive = *kernel.directive;
  if (type.isPointer()) return false;
  if (!directive.isOpenAcc())
    return llvm::any_of(directive.clauses, [](const Clause &clause) {
      return clause.name == "defaultmap" && clause.has("tofrom") && !clause.has("aggregate");
    });
  for (const Stmt *outer = directive.statement; outer; outer = outer->parent)
    for (const Directive *each : outer->directives)
      if (each->mapping(variable).first) return true;
  return directive.has(Leaf::Kernels) || isReducedByGangs(*directive.statement, variable);
}

Box boxAt(const std::vector<Step> &path) {
  Box box;
  for (const Step &step : path) box.push_back({step.field, step.index, step.index, step.extent});
  return box;
}

} // namespace

Section Walker::sectionOf(const Construct &own, const Clause &clause, const Item &item) {
  Section section{&own, &clause, &item, item.place, clause.transfer.value_or(Transfer())};
  if (item.ranges.empty() || !item.start) {
    Place place = locate(*item.place);
    section.base = place.base;
    section.box = boxAt(place.path);
    if (item.start && item.place->type->isPointer())
      section.beyond = evaluate(*item.start).target->base;
    return section;
  }

  Place place = *evaluate(*item.start).target;
  section.base = place.base;
  section.box = boxAt(place.path);
  if (place.path.empty() || place.path.back().field) return section;
  section.ranged = place.path.size() - 1;
  const Type *element = item.start->type->element;
  auto numberOf = [&](const Expr &bound) { return subscript(evaluate(bound), *bound.type, bound); };
  for (const Item::Range &range : item.ranges) {
    if (&range != &item.ranges.front()) {
      if (element->isPointer())
        section.beyond = rowAt(place, context.elementOf(*item.start)).target->base;
      if (!element->isArray()) break;
      const Type &row = place.type && place.type->isArray() ? *place.type : *element;
      section.box.push_back({.first = 0, .extent = extentOf(place.base, row)});
      place.path.emplace_back();
      place.type = row.element;
      element = element->element;
    }
    Side &side = section.box.back();
    side.first = *side.first + (range.first ? numberOf(*range.first) : 0);
    side.last = range.isSubscript ? side.first
                : range.length    ? *side.first + numberOf(*range.length) - 1
                : side.extent     ? std::optional(*side.extent - 1)
                                  : std::nullopt;
  }
  return section;
}

void Walker::addSections(Construct &own) {
  const Directive &directive = *own.directive;
  for (const Clause &clause : directive.clauses)
    for (const Item &item : clause.items)
      if (clause.transfer || clause.name == "depend")
        own.sections.push_back(sectionOf(own, clause, item));
  if (!directive.offloads()) return;

  const Clause *rule = directive.find(directive.isOpenAcc() ? "default" : "defaultmap");
  for (auto [variable, name] : outerVariablesIn(*directive.statement)) {
    auto [result, item] = directive.listing(*variable, {"reduction", "lastprivate", "linear"});
    bool isMapped = result
                        ? !directive.mapping(*variable).first
                        : !isListed(directive, *variable) &&
                              (!name->type->isScalar() || mapsScalar(own, *variable, *name->type));
    if (!isMapped) continue;
    Section section{.construct = &own, .name = name};
    if (result) {
      section = sectionOf(own, *result, *item);
    } else {
      Place place = locate(*name);
      section.base = place.base;
      section.box = boxAt(place.path);
    }
    section.clause = nullptr;
    section.item = nullptr;
    bool isPresent = rule && rule->has("present") && !name->type->isScalar();
    section.transfer = {!isPresent, !isPresent && !name->type->isConst, false, isPresent};
    own.sections.push_back(section);
  }
}

Copy Walker::copyOf(Copy::Kind kind, const Expr &name, const Clause *clause, const Item *item) {
  Copy copy{kind, clause, item, &name, item ? item->variable : name.variable};
  // Only the members on the way tell the part that is copied from the rest.
  Place place =
      item && item->start && !item->ranges.empty() ? *evaluate(*item->start).target : locate(name);
  if (item && !item->ranges.empty() && !place.path.empty()) place.path.pop_back();
  copy.original = place.base;
  copy.path = place.path;
  if (kind == Kind::FirstPrivate || kind == Kind::Linear) record(place, name, /*isWrite=*/false);
  return copy;
}

std::vector<Copy> Walker::copiesFor(const Construct &own) {
  const Directive &directive = *own.directive;
  std::vector<Copy> copies;
  for (const Clause &clause : directive.clauses)
    if (std::optional<Kind> kind = kindOfCopy(clause))
      for (const Item &item : clause.items)
        copies.push_back(copyOf(*kind, *item.place, &clause, &item));

  std::vector<const Variable *> counters;
  const Clause *ordered = directive.find("ordered");
  for (const Stmt *loop :
       directive.loops(ordered && ordered->value ? ordered->value->value.value_or(1) : 1))
    counters.push_back(steppedBy(*loop));
  const Clause *rule = directive.isOpenAcc() ? nullptr : directive.find("default");
  const Construct *team = own.parent ? own.parent->nearest(Leaf::Parallel) : nullptr;
  bool isTask = directive.has(Leaf::Task) || directive.has(Leaf::TaskLoop);
  bool isImplied = !directive.statement;
  if (!isImplied && !directive.offloads() && !isTask && !rule && counters.empty()) return copies;

  for (auto [variable, name] : outerVariablesIn(isImplied ? root : *directive.statement)) {
    if (isListed(directive, *variable) && !directive.listing(*variable, {"shared"}).first) {
      // A section of a pointer leaves the pointer itself to the rules.
      if (!directive.offloads() || !directive.mapping(*variable).second ||
          directive.mapping(*variable).second->ranges.empty() || !variable->type->isPointer())
        continue;
      copies.push_back(copyOf(Kind::FirstPrivate, *name));
    } else if (llvm::is_contained(counters, variable)) {
      bool isKept = directive.has(Leaf::Simd) && !directive.offloads();
      copies.push_back(copyOf(isKept ? Kind::LastPrivate : Kind::Private, *name));
    } else if (isListed(directive, *variable) && !directive.offloads()) {
      continue;
    } else if (rule && (rule->has("private") || rule->has("firstprivate"))) {
      copies.push_back(copyOf(rule->has("private") ? Kind::Private : Kind::FirstPrivate, *name));
    } else if (directive.offloads()) {
      if (name->type->isScalar() && !directive.mapping(*variable).first &&
          !mapsScalar(own, *variable, *name->type) && !isOnDevice(context.program, *variable))
        copies.push_back(copyOf(Kind::FirstPrivate, *name));
    } else if (isImplied || (isTask && !rule && !directive.has(Leaf::Parallel))) {
      bool isShared = team ? baseOf(*variable).depth < team->threads->depth : !variable->isLocal();
      if (variable->type->isReference && isTask && !isImplied)
        isShared = team && team->directive->statement &&
                   team->directive->statement->contains(directive.statement);
      if (!isShared && !variable->isThis() && (isTask || !variable->type->isReference))
        copies.push_back(copyOf(Kind::FirstPrivate, *name));
    }
  }
  return copies;
}

void Walker::hide(Construct &own, Copy copy) {
  copy.original = seenAs({copy.original, copy.path}, copy.name->variable).base;
  copy.own = copy.original;
  copy.own.depth = depth();
  Hidden entry{copy, frames.size()};
  if (copy.original.isScalarVariable()) {
    const Variable &scalar = *copy.original.object;
    entry.value = valueOf(scalar);
    bool startsAsOriginal = llvm::any_of(own.directive->clauses, [&](const Clause &clause) {
      return clause.name == "firstprivate" &&
             llvm::any_of(clause.items, [&](const Item &item) { return item.variable == &scalar; });
    });
    if (!startsAsOriginal && copy.kind != Kind::FirstPrivate && copy.kind != Kind::Linear)
      state.scalars[&scalar] = unknown(*scalar.type, depth());
  }
  // A variable that is both first and last private has one copy.
  if (copy.original.depth == depth()) entry.copy.original = copy.original = originalOf(copy.own);
  own.copies.push_back(copy);
  hidden.push_back(entry);
}

Base Walker::originalOf(const Base &copy) const {
  auto found = llvm::find_if(hidden, [&](const Hidden &each) { return each.copy.own == copy; });
  return found == hidden.end() ? copy : found->copy.original;
}

void Walker::uncover(size_t remaining) {
  for (; hidden.size() > remaining; hidden.pop_back())
    if (const Hidden &last = hidden.back(); last.value)
      state.scalars[last.copy.original.object] = *last.value;
}

void Walker::copyOut(const Copy &copy) {
  if (copy.kind == Kind::Private || copy.kind == Kind::FirstPrivate) return;
  size_t known = nest.accesses.size();
  Place original{copy.original, copy.path};
  if (copy.kind == Kind::Reduction) record(original, *copy.name, /*isWrite=*/false);
  // All who set the counter of a `simd` loop set it to the same value.
  if (copy.clause) record(original, *copy.name, /*isWrite=*/true);
  if (copy.original.isScalarVariable())
    state.scalars[copy.original.object] = unknown(*copy.original.object->type, depth());
  for (Access &access : llvm::drop_begin(nest.accesses, known))
    access.kind = Access::Kind::Combined;
}

Place Walker::seenAs(Place place, const Variable *named) const {
  for (const auto &[copy, framesThen, value] : hidden) {
    const Variable *whole = copy.name->variable;
    bool isWhole = whole && copy.original.object == whole;
    // A function that names a global gets the original.
    bool isMeant = isWhole ? named == whole && (whole->isLocal() || frames.size() == framesThen)
                           : place.path.size() >= copy.path.size();
    if (isMeant && place.base == copy.original &&
        copy.isTouchedBy({.base = copy.own, .path = place.path}))
      place.base = copy.own;
  }
  return place;
}

} // namespace pwadvise::analysis
