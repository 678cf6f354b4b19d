#include "analysis/Walker.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace pwadvise::analysis {
namespace {

using Kind = Expr::Kind;

/// The place that `stmt` sets, and does nothing else, and the place whose value it gets.
std::pair<const Expr *, const Expr *> copyIn(Context &context, const Stmt &whole) {
  const Stmt &stmt = withoutBraces(whole);
  const Expr *place = nullptr, *value = stmt.expr;
  if (stmt.is(Stmt::Kind::Declaration)) place = context.loadOf(*stmt.variable).operands[0];
  if (stmt.is(Stmt::Kind::Expression) && value->is(Kind::Assign, Operator::None))
    std::tie(place, value) = std::pair(value->operands[0], value->operands[1]);
  if (!place || !value || !place->type->isPointer() || !isPure(*place) || !isPure(*value))
    return {};
  const Expr &bare = withoutConversions(*value);
  return {place, bare.is(Kind::Load) ? &bare : nullptr};
}

/// The pointers that the first of `statements` rotate: `t = a; a = b; b = t;`.
std::vector<const Expr *> rotationIn(Context &context, llvm::ArrayRef<const Stmt *> statements) {
  auto [saved, first] = copyIn(context, *statements.front());
  if (!first || !saved->variable) return {};
  std::vector<const Expr *> pointers = {first};
  for (const Stmt *stmt : statements.drop_front()) {
    auto [place, value] = copyIn(context, *stmt);
    if (!value || !sameExpr(*place, (*pointers.back())[0])) break;
    if (loadedVariable(*value) == saved->variable) return pointers;
    pointers.push_back(value);
  }
  return {};
}

} // namespace

std::vector<const Stmt *> Stretch::statements() const {
  if (first == last) return {first};
  const std::vector<const Stmt *> &all = first->parent->children;
  return {llvm::find(all, first), llvm::find(all, last) + 1};
}

bool Stretch::contains(const Stmt *stmt) const {
  return llvm::any_of(statements(), [&](const Stmt *own) { return own->contains(stmt); });
}

bool Stretch::hasJumpOut() const {
  using Kind = Stmt::Kind;
  bool has = false;
  for (const Stmt *stmt : statements())
    forEachStmt(*stmt, [&](const Stmt &part) {
      has |= part.is(Kind::Return) || part.is(Kind::Goto) ||
             ((part.is(Kind::Break) || part.is(Kind::Continue)) && !contains(targetOfJump(part)));
    });
  return has;
}

const Obstacle *Course::whereLost() const {
  for (const Obstacle &obstacle : nest.obstacles)
    if (obstacle.id != "side-effect" && obstacle.id != "early-exit") return &obstacle;
  return nullptr;
}

Course describe(Context &context, Stretch stretch, const Outline &outline) {
  Lessons lessons;
  RowTables tables;
  for (;;) {
    Lessons before = lessons;
    Course course = Walker(context, *stretch.first, lessons, tables).walk(stretch, outline);
    if (lessons != before) continue;
    course.nest.rows = std::move(tables.all);
    return course;
  }
}

Course Walker::walk(Stretch stretch, const Outline &summarised) && {
  Course result;
  course = &result;
  outline = &summarised;
  beginStretch();
  walkInOrder(stretch.statements());
  result.nest = std::move(*this).finish(stretch.statements());
  return result;
}

void Walker::beginStretch() {
  const Symbol &index = context.symbols.fresh(Symbol::Kind::Index, nullptr, 1);
  current = &nest.loops.emplace_back(Loop{.stmt = &root,
                                          .depth = 1,
                                          .index = &index,
                                          .counter = Counter{.step = Integer(1)},
                                          .reached = 1,
                                          .range = 1,
                                          .isStretch = true});
}

void Walker::walkInOrder(llvm::ArrayRef<const Stmt *> statements) {
  bool isAround = outline && llvm::any_of(statements, [&](const Stmt *stmt) {
                    return outline->around.contains(stmt);
                  });
  // A test at the top of a time loop is as good as one in its header.
  bool isLeading =
      isAround && !current->isStretch && statements.front()->parent == current->stmt->body;
  while (!statements.empty()) {
    std::vector<const Expr *> rotated =
        course ? rotationIn(context, statements) : std::vector<const Expr *>();
    const Stmt &stmt = *statements.front();
    Formula before = state.reach;
    walk(stmt);
    statements = statements.drop_front(1 + (exchange(rotated) ? rotated.size() : 0));
    // After a `continue` that the data decides, later iterations touch what this one did not.
    isLeading = isLeading && !outline->around.contains(&stmt) && !continues(stmt, *current->stmt);
    if (isAround && (isLeading || !Stretch{&stmt, &stmt}.hasJumpOut())) disregardData(before);
  }
}

void Walker::disregardData(const Formula &before) {
  std::vector<Formula> parts = conjunctsOf(state.reach), known = conjunctsOf(before);
  std::erase_if(parts, [&](const Formula &part) {
    return part.mentions(isVarying) && !llvm::is_contained(known, part);
  });
  state.reach = allOf(parts);
}

bool Walker::exchange(const std::vector<const Expr *> &pointers) {
  std::vector<Value> values;
  values.reserve(pointers.size());
  for (const Expr *pointer : pointers) values.push_back(evaluate(*pointer));
  if (values.size() < 2 || !noteExchange(values)) return false;
  for (size_t at = 1; execution && at < values.size(); ++at) {
    Event &event = note(Event::Kind::Exchange, pointers[at]->span);
    event.base = values[at - 1].target->base;
    event.other = values[at].target->base;
  }
  return true;
}

bool Walker::noteExchange(const std::vector<Value> &pointers) {
  auto isFollowed = [&](const Base &base) {
    return !base.rows && (execution || (!base.isUnknown() && base.depth == 0));
  };
  if (!llvm::all_of(pointers, [&](const Value &each) {
        return each.target && isFollowed(each.target->base) && each.target->path.size() == 1 &&
               each.target->path[0].index == pointers.front().target->path[0].index;
      }))
    return false;
  for (const Value &pointer : pointers) {
    course->exchanged.emplace_back(pointers.front().target->base, pointer.target->base);
    noteWrite(*pointer.target);
  }
  return true;
}

/// `formula`, which speaks of the values here, in terms of those on entry.
Formula Walker::lifted(const Formula &formula) {
  return formula.substitute([&](const Symbol &symbol) -> std::optional<Formula> {
    const Expr *expr = symbol.variable ? &context.loadOf(*symbol.variable) : symbol.expr;
    if (!expr) return unknown(longType(), depth()).number;
    if (expr->type->isPointer()) return test(*expr);
    return subscript(evaluate(*expr), *expr->type, *expr);
  });
}

Place Walker::startOf(const Summary::Part &part) {
  const Base &base = part.section.base;
  if (base.object)
    return {baseOf(*base.object), part.section.isWhole && !base.object->type->isArray()
                                      ? std::vector<Step>()
                                      : std::vector{Step()}};
  const Expr *pointer = base.isUnknown() || base.rows ? nullptr
                        : base.variable()             ? &context.loadOf(*base.variable())
                                                      : base.pointer->expr;
  return pointer
             ? *evaluate(*pointer).target
             : Place{{.pointer = &context.symbols.fresh(Symbol::Kind::Varying, nullptr, depth())},
                     {{}}};
}

void Walker::touch(Place place, const Expr &source, bool isWrite, Access::Kind kind) {
  size_t known = nest.accesses.size();
  place.isComputed = false;
  for (Step &step : place.path) step.extent.reset();
  record(place, source, isWrite);
  for (Access &access : llvm::drop_begin(nest.accesses, known))
    access.kind = kind, access.isEnd = true;
}

Place Walker::anywhereIn(Place place) {
  if (!place.path.empty() && !place.path.back().field)
    place.path.back().index = *unknown(longType(), depth()).number;
  return place;
}

/// Returns whether the statement must be walked as well.
bool Walker::visit(const Summary &summary) {
  using Extent = Summary::Part::Extent;
  Course::Visit visit{&summary, current, state.reach, lifted(summary.runs)};
  const Expr &blamed =
      context.madeExpressions.emplace_back(Expr{.type = &longType(), .span = statement->span});
  visit.isExpected = require(lifted(summary.expected), blamed, "this must run on the device");
  for (const Symbol *symbol : summary.wanted) visit.values[symbol] = lifted(*symbol);
  bool needsWalk = false;
  for (const Summary::Part &part : summary.parts) {
    needsWalk |= part.extent == Extent::Measured;
    Place start = startOf(part);
    visit.starts.emplace_back(start.base, start.path);
    const Footprint &section = part.section;
    auto add = [&](const Place &place) {
      touch(place, *part.place, section.isWritten, Access::Kind::Summarised);
    };
    if (section.isWritten) noteWrite(start);
    if (part.extent == Extent::Unknown || !visit.isExpected ||
        (section.isWhole && section.base.object)) {
      add(anywhereIn(start));
    } else if (part.extent == Extent::Section && (start.path.empty() || start.path.back().field)) {
      add(start);
    } else if (part.extent == Extent::Section) {
      // A length that is zero unless something holds says when the section is touched.
      const Atom *choice = section.length.atom();
      bool isChoice = choice && choice->kind == Atom::Kind::Select && choice->operands[2].isFalse();
      llvm::SaveAndRestore inUse(state.reach, state.reach && visit.runs &&
                                                  (isChoice ? lifted(choice->operands[0]) : 1));
      Formula first = lifted(section.first),
              last = first + lifted(isChoice ? choice->operands[1] : section.length) - 1;
      // The ends of a section that moves are harder to bound than the accesses that they come from.
      if (summary.isAll && !section.isLoose && (first.mentions(isInner) || last.mentions(isInner)))
        needsWalk = true;
      else
        for (const Formula &end : {first, last}) add(advance(start, end, *part.place));
    }
  }
  course->visits.push_back(std::move(visit));
  return needsWalk;
}

bool Walker::summarise(const Stmt &stmt) {
  if (state.reach.isFalse() || isInSummary) return false;
  const Summary *whole = nullptr;
  bool needsWalk = false;
  for (auto [at, end] = outline->summaries.equal_range(&stmt); at != end; ++at) {
    needsWalk = visit(*at->second);
    if (at->second->isAll) whole = at->second;
  }
  if (!whole) return false;
  if (needsWalk) {
    size_t known = nest.accesses.size();
    llvm::SaveAndRestore inSummary(isInSummary, true);
    llvm::SaveAndRestore asItIs(state.reach);
    walkLoop(stmt);
    for (Access &access : llvm::drop_begin(nest.accesses, known))
      access.kind = Access::Kind::Summarised;
  }
  for (const Variable *variable : whole->changed) {
    const Expr &name = context.loadOf(*variable)[0];
    store(locate(name), name, unknown(*variable->type, depth()));
  }
  return true;
}

} // namespace pwadvise::analysis
