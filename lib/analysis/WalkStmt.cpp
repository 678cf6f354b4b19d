#include "analysis/Arithmetic.h"
#include "analysis/Walker.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace pwadvise::analysis {
namespace {

using Kind = Stmt::Kind;
using Effect = LibraryRole::Effect;

constexpr size_t LargestChoice = 60;
constexpr size_t MostAccesses = 20'000;
constexpr ptrdiff_t MostAlternatives = 2;

/// The switch that a label belongs to, unless another statement lies between them.
const Stmt *switchOf(const Stmt &label) {
  const Stmt *owner = label.parent;
  while (owner && (owner->is(Kind::Case) || owner->is(Kind::Block))) owner = owner->parent;
  return owner;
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
  std::map<const Stmt *, Writes> writes;
  for (;;) {
    auto before = writes;
    Nest nest = Walker(context, loop, writes).walk();
    if (writes == before) return nest;
  }
}

Nest Walker::walk() && {
  walk(root);
  // A parallel loop may evaluate any part of its header in any thread, at any time.
  for (Access &access : nest.accesses)
    if (!access.loop) access.loop = &nest.root();
  return std::move(nest);
}

Formula Walker::flag() {
  return less(0, context.symbols.fresh(Symbol::Kind::Varying, nullptr, depth()));
}

void Walker::refuse(std::string id, std::string message, Span span, bool isProved) {
  if (state.reach.isFalse()) return;
  Obstacle obstacle{std::move(id), std::move(message), {{span, "here"}}, isProved};
  for (const Frame &frame : llvm::reverse(frames))
    obstacle.notes.push_back(
        {frame.call->span, "in " + quote(frame.call->callee->name) + ", called here"});
  nest.obstacles.push_back(std::move(obstacle));
}

void Walker::walk(const Stmt &stmt) {
  llvm::SaveAndRestore inStatement(statement, &stmt);
  switch (stmt.kind) {
  case Kind::Block:
    for (const Stmt *child : stmt.children) walk(*child);
    return;
  case Kind::Expression: evaluate(*stmt.expr); return;
  case Kind::Declaration:
    nest.declared.push_back(stmt.variable);
    if (!stmt.variable->isLocal()) return;
    for (const Type *type = stmt.variable->type; type; type = type->element)
      if (type->extent && !type->extent->value) evaluate(*type->extent);
    return declare(*stmt.variable, stmt.expr ? std::optional(evaluate(*stmt.expr)) : std::nullopt);
  case Kind::If: return walkIf(stmt);
  case Kind::Loop: return walkLoop(stmt);
  case Kind::Switch: return walkSwitch(stmt);
  case Kind::Case: return walkCase(stmt);
  case Kind::Label:
    refuse("control-flow", "it holds a label", stmt.keyword);
    return walk(*stmt.body);
  case Kind::Opaque: return refuse("not-modelled", "it holds " + stmt.name, stmt.keyword);
  default: return walkJump(stmt);
  }
}

void Walker::declare(const Variable &variable, const std::optional<Value> &value) {
  declaredAt[&variable] = depth();
  if (variable.type->isScalar())
    state.scalars[&variable] = value ? *value : unknown(*variable.type, depth());
}

void Walker::walkIf(const Stmt &stmt) {
  if (stmt.init) walk(*stmt.init);
  branch(
      test(*stmt.expr), [&] { walk(*stmt.body); },
      [&] {
        if (stmt.otherwise) walk(*stmt.otherwise);
      });
}

void Walker::branch(const Formula &condition, llvm::function_ref<void()> then,
                    llvm::function_ref<void()> otherwise) {
  State before = state;
  Formula taken = before.reach && condition, skipped = before.reach && !condition;
  state.reach = taken;
  then();
  State first = std::exchange(state, State{skipped, before.scalars});
  otherwise();
  bool bothComplete = first.reach == taken && state.reach == skipped;
  state = merge(first, state, condition);
  if (bothComplete) state.reach = before.reach;
}

Walker::State Walker::merge(const State &a, const State &b, const Formula &isFirst) {
  if (a.reach.isFalse() || b.reach.isFalse()) return a.reach.isFalse() ? b : a;
  // Each alternative doubles isl's work, so only the first few that data decides are kept.
  auto [shared, either] = factored(a.reach, b.reach);
  auto isAlternative = [](const Formula &part) { return disjunctsOf(part).size() > 1; };
  bool isTangled = llvm::count_if(conjunctsOf(shared), isAlternative) >= MostAlternatives ||
                   either.size() > LargestChoice;
  State merged = {shared && (isTangled && either.mentions(isVarying) ? flag() : either), a.scalars};
  merged.scalars.insert(b.scalars.begin(), b.scalars.end());
  for (auto &[variable, value] : merged.scalars) {
    bool isInBoth = a.scalars.contains(variable) && b.scalars.contains(variable);
    if (isInBoth) value = merge(value, b.scalars.at(variable), isFirst, *variable->type);
  }
  return merged;
}

Value Walker::merge(const Value &a, const Value &b, const Formula &isFirst, const Type &type) {
  if (a == b || isFirst.constant()) return isFirst.isFalse() ? b : a;
  unsigned deepest = std::max({a.depth, b.depth, analysis::depthOf(isFirst)});
  if (!a.number || !b.number) return unknown(type, deepest);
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
  if (stmt.is(Kind::Goto)) return refuse("control-flow", "it holds a 'goto'", stmt.keyword);
  const Stmt *target = stmt.is(Kind::Return) ? nullptr : targetOfJump(stmt);
  if (stmt.is(Kind::Return) ? frames.empty() : stmt.is(Kind::Break) && target == &root)
    refuse("early-exit", "an iteration can end it, so that later ones must not run", stmt.keyword,
           /*isProved=*/true);

  if (target && target->is(Kind::Switch)) {
    switches[target].left = merge(switches[target].left, state, flag());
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

Value Walker::call(const Expr &call) {
  std::vector<Value> arguments;
  unsigned deepest = 0;
  for (const Expr *argument : call.operands)
    deepest = std::max(deepest, arguments.emplace_back(evaluate(*argument)).depth);
  const Function &callee = *call.callee;
  std::string name = quote(callee.name);
  nest.calls.push_back(&call);

  if (callee.has(Effect::None)) {
    Operator op = callee.library->computes;
    if (op != Operator::None && arguments.size() == 2 && arguments[0].number && arguments[1].number)
      return operate(op, arguments[0], arguments[1], *call.type, call);
    return unknown(*call.type, deepest, &call);
  }
  bool isRecursive =
      llvm::any_of(frames, [&](const Frame &frame) { return frame.call->callee == &callee; });
  if (callee.has(Effect::InputOutput))
    refuse("side-effect", "it calls " + name + ", whose input or output must stay in order",
           call.span, true);
  else if (callee.has(Effect::HiddenState))
    refuse("side-effect", "it calls " + name + ", whose result depends on when it is called",
           call.span, true);
  else if (callee.has(Effect::Exits) || callee.neverReturns)
    refuse("early-exit", "it can end the program through " + name, call.span, true);
  else if (callee.library)
    refuse("unknown-call", "it calls " + name + ", whose effects are not modelled", call.span);
  else if (!callee.body)
    refuse("unknown-call", "it calls " + name + ", whose definition is in none of the files given",
           call.span);
  else if (isRecursive)
    refuse("unknown-call", "it calls " + name + ", which is recursive", call.span);
  else if (callee.parameters.size() != arguments.size())
    refuse("unknown-call", "it calls " + name + " with arguments that have no parameter",
           call.span);
  else if (nest.accesses.size() > MostAccesses)
    refuse("too-complex", "the functions that it calls are too large to follow", call.span);
  else
    return inlineCall(call, arguments);
  return unknown(*call.type, depth());
}

Value Walker::inlineCall(const Expr &call, const std::vector<Value> &arguments) {
  Formula reach = state.reach;
  for (auto [parameter, argument, source] :
       llvm::zip(call.callee->parameters, arguments, call.operands))
    declare(*parameter, convert(argument, *source->type, *parameter->type, nullptr));
  frames.push_back({&call});
  walk(*call.callee->body);
  Frame frame = std::move(frames.back());
  frames.pop_back();
  state = merge(state, frame.returned, state.reach);
  state.reach = reach;
  // What a return from inside a loop left behind is seen only as far as the caller's loops go.
  for (auto &[variable, value] : state.scalars)
    if (value.depth > depth()) value = unknown(*variable->type, depth());
  return frame.result && frame.result->depth <= depth() ? *frame.result
                                                        : unknown(*call.type, depth());
}

} // namespace pwadvise::analysis
