#include "analysis/Arithmetic.h"
#include "analysis/Failure.h"
#include "analysis/Walker.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace pwadvise::analysis {
namespace {

using Kind = Stmt::Kind;

constexpr size_t LargestChoice = 60;
constexpr ptrdiff_t MostAlternatives = 2;

/// The switch that a label belongs to, unless another statement lies between them.
const Stmt *switchOf(const Stmt &label) {
  const Stmt *owner = label.parent;
  while (owner && (owner->is(Kind::Case) || owner->is(Kind::Block))) owner = owner->parent;
  return owner;
}

/// Whether it is `if (...) goto out;`, with the label further on in the function's own block.
bool isWayOut(const Stmt &jump) {
  const Stmt *arm = jump.parent && jump.parent->hasBraces ? jump.parent : &jump;
  if (!jump.is(Kind::Goto) || !arm->parent->is(Kind::If)) return false;
  return llvm::any_of(jump.function->body->children.back()->children, [&](const Stmt *label) {
    return label->is(Kind::Label) && label->name == jump.name &&
           label->span.begin > jump.span.begin;
  });
}

bool isOnFloats(const Expr &test) {
  return test.type->isFloating() ||
         (!test.operands.empty() && !test.is(Expr::Kind::Load) &&
          llvm::all_of(test.operands, [](const Expr *operand) { return isOnFloats(*operand); }));
}

/// `a || b`, with what they share said once.
std::pair<Formula, Formula> factored(const Formula &a, const Formula &b) {
  std::vector<Formula> first = conjunctsOf(a), second = conjunctsOf(b);
  auto [restOfFirst, restOfSecond] = std::ranges::mismatch(first, second);
  return {allOf({first.begin(), restOfFirst}),
          allOf({restOfFirst, first.end()}) || allOf({restOfSecond, second.end()})};
}

} // namespace

Nest describe(Context &context, const Stmt &loop) {
  Lessons lessons;
  RowTables tables;
  for (;;) {
    Lessons before = lessons;
    Nest nest = Walker(context, loop, lessons, tables).walk();
    if (lessons != before) continue;
    nest.rows = std::move(tables.all);
    return nest;
  }
}

Nest Walker::walk() && {
  walk(root);
  // A parallel loop may evaluate any part of its header in any thread, at any time.
  for (Access &access : nest.accesses)
    if (!access.loop) access.loop = &nest.root();
  return std::move(*this).finish({&root});
}

Nest Walker::finish(std::vector<const Stmt *> texts) && {
  auto add = [&](const Function *callee) {
    if (!callee || !callee->body || llvm::is_contained(nest.callees, callee)) return;
    nest.callees.push_back(callee);
    texts.push_back(callee->body);
  };
  for (const Expr *call : nest.calls) add(call->callee);
  for (size_t next = 0; next < texts.size(); ++next)
    forEachExpr(*texts[next], [&](const Expr &expr) { add(expr.accessor); });
  nest.accesses.shrink_to_fit(); // Every loop's are kept to the end.
  return std::move(nest);
}

Formula Walker::flag() {
  return less(0, context.symbols.fresh(Symbol::Kind::Varying, nullptr, depth()));
}

void Walker::refuse(std::string id, std::string message, Span span, bool isProved) {
  if (state.reach.isFalse()) return;
  if (!llvm::is_contained({"side-effect", "early-exit", "out-of-bounds"}, id))
    noteLoss(span, message, id == "not-modelled" ? Event::Kind::Unseen : Event::Kind::Lost);
  Obstacle obstacle{std::move(id), std::move(message), {{span, "here"}}, isProved};
  for (const Frame &frame : llvm::reverse(frames))
    obstacle.notes.push_back(
        {frame.call->span, "in " + quote(frame.call->callee->name) + ", called here"});
  nest.obstacles.push_back(std::move(obstacle));
}

void Walker::walk(const Stmt &stmt) {
  bool isOwn =
      frames.size() == ownFrames || (outline && outline->around.contains(stmt.function->body));
  llvm::SaveAndRestore inStatement(statement, isOwn ? &stmt : statement);
  if (course && summarise(stmt)) return;
  walkUnder(stmt, llvm::ArrayRef(stmt.directives).take_front(execution ? SIZE_MAX : 0));
}

void Walker::walkParts(const Stmt &stmt) {
  switch (stmt.kind) {
  case Kind::Block: return walkInOrder(stmt.children);
  case Kind::Expression: evaluate(*stmt.expr); return;
  case Kind::Declaration:
    nest.declared.push_back(stmt.variable);
    if (!stmt.variable->isLocal()) return;
    for (const Type *type = stmt.variable->type; type; type = type->element)
      if (type->extent && !type->extent->value)
        if (Value extent = evaluate(*type->extent); execution && extent.number)
          extents[type->extent] = *extent.number;
    return declare(*stmt.variable, stmt.expr ? std::optional(evaluate(*stmt.expr)) : std::nullopt,
                   stmt.expr);
  case Kind::If: return walkIf(stmt);
  case Kind::Loop: return walkLoop(stmt);
  case Kind::Switch: return walkSwitch(stmt);
  case Kind::Case: return walkCase(stmt);
  case Kind::Label:
    if (!execution) refuse("control-flow", "it holds a label", stmt.keyword);
    return walk(*stmt.body);
  case Kind::Opaque:
    if (course && stmt.isLibraryCode) return;
    // A destructor runs later, where no update would be.
    if (course && !execution && statement != &stmt && stmt.children.empty())
      return course->unseen.push_back(statement);
    // An execution is one in which nothing is thrown.
    if (execution && !stmt.children.empty() && stmt.children.front()->hasBraces)
      return walk(*stmt.children.front());
    return refuse("not-modelled", "it holds " + stmt.name, stmt.keyword);
  default: return walkJump(stmt);
  }
}

void Walker::declare(const Variable &variable, const std::optional<Value> &value,
                     const Expr *source) {
  define(variable, value.value_or(Value()), source);
  declaredAt[&variable] = depth();
  if (variable.type->isScalar())
    state.scalars[&variable] = value ? *value : unknown(*variable.type, depth());
}

void Walker::walkIf(const Stmt &stmt) {
  if (stmt.init) walk(*stmt.init);
  Formula reach = state.reach, condition = test(*stmt.expr);
  bool isIgnored = false;
  branch(
      condition, [&] { isIgnored |= walkArm(*stmt.body, condition); },
      [&] {
        if (stmt.otherwise) isIgnored |= walkArm(*stmt.otherwise, condition);
      });
  if (isIgnored && (state.reach == (reach && condition) || state.reach == (reach && !condition)))
    state.reach = reach;
}

/// Returns whether to describe what follows as if this arm were never taken. That is so for a
/// failure, since nothing matters once the program has ended, unless subscripts may rest on it.
bool Walker::walkArm(const Stmt &arm, const Formula &condition) {
  if (course || !current || !onlyReportsAndEnds(context, arm)) return walk(arm), false;
  Failure failure{&arm, current, nest.accesses.size()};
  Formula never = condition.mentions(isVarying) ? Formula(holds(0))
                                                : conditionAgainst(context, nest, state.reach);
  failure.isExcluded = !solver.isImpossible(today(never && knownAbout(context, nest, never)));
  if (failure.isExcluded) {
    if (!never.isTrue())
      nest.requirements.push_back({never, {arm.span, "this must never be reached"}});
  } else if (!frames.empty() || !state.reach.mentions(isVarying)) {
    return walk(arm), false;
  } else {
    failure.guardsIndices = !condition.mentions(isVarying) || !isOnFloats(*arm.parent->expr);
    llvm::SaveAndRestore inStatement(statement, &arm);
    for (const Expr *reported : valuesReportedBy(arm)) evaluate(*reported);
    llvm::append_range(failure.reads, llvm::drop_begin(nest.accesses, failure.position));
    forgetAccessesFrom(failure.position);
    // A variable that the report reads cannot be private unless its own iteration has set it.
    for (const Access &read : failure.reads)
      if (read.base.isScalarVariable()) nest.accesses.push_back(read);
  }
  nest.failures.push_back(failure);
  state.reach = 0;
  return !failure.guardsIndices;
}

void Walker::branch(const Formula &condition, llvm::function_ref<void()> then,
                    llvm::function_ref<void()> otherwise) {
  State before = state;
  Formula taken = before.reach && condition, skipped = before.reach && !condition;
  state.reach = taken;
  then();
  State first = std::exchange(state, State{skipped, std::move(before.scalars)});
  otherwise();
  bool bothComplete = first.reach == taken && state.reach == skipped;
  state = merge(std::move(first), std::move(state), condition);
  if (bothComplete) state.reach = before.reach;
}

Walker::State Walker::merge(State a, State b, const Formula &isFirst) {
  // What follows a loop or a call that never completes is still walked, and needs the variables.
  if (a.reach.isFalse() && b.reach.isFalse())
    return std::move(a.scalars.size() < b.scalars.size() ? b : a);
  if (a.reach.isFalse() || b.reach.isFalse()) return std::move(a.reach.isFalse() ? b : a);
  // Each alternative doubles isl's work, so only the first few that data decides are kept.
  auto [shared, either] = factored(a.reach, b.reach);
  auto isAlternative = [](const Formula &part) { return disjunctsOf(part).size() > 1; };
  bool isTangled = llvm::count_if(conjunctsOf(shared), isAlternative) >= MostAlternatives ||
                   either.size() > LargestChoice;
  a.reach = shared && (isTangled && either.mentions(isVarying) ? flag() : either);
  auto own = a.scalars.begin();
  for (const auto &[variable, value] : b.scalars) {
    while (own != a.scalars.end() && std::less()(own->first, variable)) ++own;
    if (own == a.scalars.end() || own->first != variable)
      a.scalars.emplace_hint(own, variable, value);
    else if (own->second != value)
      own->second = merge(own->second, value, isFirst, *variable->type);
  }
  return a;
}

Value Walker::merge(const Value &a, const Value &b, const Formula &isFirst, const Type &type) {
  if (a == b || isFirst.constant()) return isFirst.isFalse() ? b : a;
  unsigned deepest = std::max({a.depth, b.depth, analysis::depthOf(isFirst)});
  if (execution && a.target && b.target) return pick(a, b, deepest, type);
  if (course && a.target && b.target && noteExchange({a, b}))
    return course->picksPointers = true, a;
  // A size that a whole function chooses once would only make each later question harder.
  const bool isBetweenConstructs = execution && !root.parent && !construct;
  if (!a.number || !b.number || (isBetweenConstructs && deepest <= 1))
    return unknown(type, deepest);
  Formula number = select(isFirst, *a.number, *b.number);
  if (number.size() > LargestChoice) return unknown(type, deepest);
  return {number, std::nullopt, deepest, select(isFirst, a.exactIf, b.exactIf),
          select(isFirst, a.congruentIf, b.congruentIf)};
}

Formula Walker::Switch::picks(const Stmt *label) const {
  int64_t number = llvm::find(cases, label) - cases.begin();
  return llvm::is_contained(cases, label) ? equal(selector, number) : lessEqual(number, selector);
}

void Walker::walkSwitch(const Stmt &stmt) {
  if (stmt.init) walk(*stmt.init);
  evaluate(*stmt.expr);
  Symbol &selector = context.symbols.fresh(Symbol::Kind::Varying, nullptr, depth());
  selector.least = 0;
  Switch &own = switches[&stmt] = {state, selector};
  bool hasDefault = false, mayLeave = false;
  forEachStmt(stmt, [&](const Stmt &part) {
    mayLeave |= part.is(Kind::Continue) || part.is(Kind::Return);
    if (!part.is(Kind::Case) || switchOf(part) != &stmt) return;
    if (part.name == "default")
      hasDefault = true;
    else
      own.cases.push_back(&part);
  });
  if (!hasDefault) own.left = {state.reach && own.picks(nullptr), state.scalars};
  state.reach = 0;
  walk(*stmt.body);
  state = merge(own.left, state, flag());
  state.reach = own.entered.reach && (mayLeave ? flag() : 1);
  switches.erase(&stmt);
}

void Walker::walkCase(const Stmt &stmt) {
  if (auto owner = switches.find(switchOf(stmt)); owner != switches.end()) {
    const Switch &own = owner->second;
    state = merge({own.entered.reach && own.picks(&stmt), own.entered.scalars}, state, flag());
  } else {
    nest.obstacles.push_back({"control-flow",
                              "a switch jumps into the middle of a statement",
                              {{stmt.keyword, "here"}}});
  }
  walk(*stmt.body);
}

void Walker::walkJump(const Stmt &stmt) {
  std::optional<Value> result = stmt.expr ? std::optional(evaluate(*stmt.expr)) : std::nullopt;
  // Nor is a jump to the end of a function taken.
  if (execution && isWayOut(stmt)) return void(state.reach = 0);
  if (stmt.is(Kind::Goto)) return refuse("control-flow", "it holds a 'goto'", stmt.keyword);
  const Stmt *target = stmt.is(Kind::Return) ? nullptr : targetOfJump(stmt);
  if (stmt.is(Kind::Return) ? frames.empty() : stmt.is(Kind::Break) && target == &root)
    refuse("early-exit", "an iteration can end it, so that later ones must not run", stmt.keyword,
           /*isProved=*/true);

  if (target && target->is(Kind::Switch)) {
    switches[target].left = merge(switches[target].left, state, flag());
  } else if (stmt.is(Kind::Continue)) {
    continued[target] = merge(continued[target], state, flag());
  } else if (stmt.is(Kind::Return) && !frames.empty() && !state.reach.isFalse()) {
    Frame &frame = frames.back();
    // Inside a loop of the callee, `reach` speaks of indices that mean nothing to the caller.
    Formula isThis = enclosingLoop(stmt) ? flag() : state.reach;
    const Type &type = *frame.call->type;
    if (result && enclosingLoop(stmt)) result = unknown(type, depth());
    if (result) frame.result = frame.result ? merge(*result, *frame.result, isThis, type) : *result;
    frame.returned = merge(state, frame.returned, isThis);
  }
  state.reach = 0;
}

} // namespace pwadvise::analysis
