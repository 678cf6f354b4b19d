#include "analysis/Facts.h"
#include "analysis/Walker.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace pwadvise::analysis {
namespace {

using Kind = Expr::Kind;

bool isCounter(const Expr &expr, const Variable &counter) {
  return loadedVariable(withoutImplicitConversions(expr)) == &counter;
}

/// The integer variable that the loop's step assigns.
const Variable *counterOf(const Stmt &loop) {
  if (!loop.step || !loop.expr || !loop.step->is(Kind::Assign)) return nullptr;
  const Variable *variable = (*loop.step)[0].variable;
  return variable && variable->type->is(Type::Kind::Integer) ? variable : nullptr;
}

/// The amount and sign in `i += c`, `i -= c`, `i = i + c`, `i = c + i` or `i = i - c`.
std::pair<const Expr *, Operator> incrementIn(const Expr &step, const Variable &counter) {
  if (step.op != Operator::None) return {&step[1], step.op};
  const Expr &sum = withoutImplicitConversions(step[1]);
  if (!sum.is(Kind::Binary)) return {};
  if (isCounter(sum[0], counter)) return {&sum[1], sum.op};
  if (isCounter(sum[1], counter) && sum.op == Operator::Add) return {&sum[0], sum.op};
  return {};
}

std::vector<const Expr *> partsOf(const Expr &test) {
  if (!test.is(Kind::Binary, Operator::And)) return {&test};
  std::vector<const Expr *> parts = partsOf(test[0]);
  llvm::append_range(parts, partsOf(test[1]));
  return parts;
}

bool mayStopEarly(const Stmt &loop) {
  bool stops = false;
  forEachStmt(*loop.body, [&](const Stmt &stmt) {
    stops |=
        stmt.is(Stmt::Kind::Return) || (stmt.is(Stmt::Kind::Break) && targetOfJump(stmt) == &loop);
  });
  return stops;
}

bool returnsFrom(const Stmt &loop) {
  bool returns = false;
  forEachStmt(loop, [&](const Stmt &stmt) { returns |= stmt.is(Stmt::Kind::Return); });
  return returns;
}

} // namespace

Formula fitsCounter(const Formula &value, const Type &type) {
  if (type.isSigned && type.bytes >= 4) return 1;
  return lessEqual(leastOf(type), value) && (type.bytes < 8 ? lessEqual(value, mostOf(type)) : 1);
}

void Walker::forget(const Stmt &loop) {
  for (const auto &[base, field] : writes[&loop])
    if (base.isScalarVariable())
      state.scalars[base.object] = computedFrom({}, unknown(*base.object->type, depth()));
  std::erase_if(cells,
                [&](const auto &cell) { return mayWrite(writes[&loop], cell.second.place); });
}

std::optional<Integer> Walker::stepOf(const Expr &step, const Variable &counter) {
  auto [amount, op] = incrementIn(step, counter);
  if (!amount || (op != Operator::Add && op != Operator::Subtract) || !isPure(*amount) ||
      !amount->type->isIntegral())
    return std::nullopt;
  Value value = evaluate(withoutImplicitConversions(*amount));
  if (!value.number || value.number->mentions(isInner) || !value.exactIf.isTrue())
    return std::nullopt;

  // isl needs a number, so the loop is described for the value that the step has today.
  std::optional<Integer> size =
      solver.fixedValue(today(*value.number), today(knownAbout(context, nest, *value.number)));
  if (!size || *size == 0 ||
      !require(equal(*value.number, Formula(*size)), *amount, "this is the step"))
    return std::nullopt;
  return op == Operator::Add ? *size : -*size;
}

/// The last value that passes `test`, if that compares the counter with something fixed.
std::optional<std::pair<Formula, Operator>> Walker::boundOf(const Expr &test,
                                                            const Counter &counter) {
  if (!test.is(Kind::Binary) || !isComparison(test.op) || !test[0].type->isIntegral() ||
      !isPure(test))
    return std::nullopt;
  bool isLeft = isCounter(test[0], *counter.variable);
  if (!isLeft && !isCounter(test[1], *counter.variable)) return std::nullopt;
  const Expr &limitExpr = test[isLeft ? 1 : 0];
  Operator op = isLeft ? test.op : mirrored(test.op);
  bool isAscending = counter.step > 0;
  Operator strict = isAscending ? Operator::Less : Operator::Greater;
  Operator inclusive = isAscending ? Operator::LessEqual : Operator::GreaterEqual;
  bool meets = op == Operator::NotEqual && abs(counter.step) == 1;
  if (op != strict && op != inclusive && !meets) return std::nullopt;

  Value limit = evaluate(limitExpr);
  if (limit.depth >= depth()) return std::nullopt;
  if (!require(limit.exactIf, limitExpr, "this bound must not wrap around"))
    limit = unknown(*limitExpr.type, limit.depth, &limitExpr);
  Formula ahead = (*limit.number - counter.first) * (isAscending ? 1 : -1);
  if (meets && !require(lessEqual(0, ahead), test, "the counter must reach this bound"))
    return std::nullopt;
  if (!require(fitsCounter(counter.first, *limitExpr.type), test,
               "this comparison converts the counter to an unsigned type"))
    return std::nullopt;
  return std::pair(*limit.number - (op == inclusive ? 0 : isAscending ? 1 : -1), op);
}

/// Fills in `loop.counter` if it can, and returns the parts of the test that remain to be walked.
std::vector<const Expr *> Walker::count(Loop &loop, const Value &first, const Variable &variable) {
  const Stmt &stmt = *loop.stmt;
  std::optional<Integer> step = stepOf(*stmt.step, variable);
  if (!step) return {stmt.expr};
  Counter counter{.variable = &variable, .first = *first.number, .step = *step};
  if (!require(first.exactIf, *stmt.expr, "the counter's first value must not wrap around"))
    counter.first = *unknown(*variable.type, first.depth).number;

  std::vector<const Expr *> tests = partsOf(*stmt.expr), rest;
  Formula fits = fitsCounter(*loop.index + *step, *variable.type);
  for (const Expr *test : tests) {
    auto bound = rest.empty() ? boundOf(*test, counter) : std::nullopt;
    if (!bound) {
      rest.push_back(test);
      continue;
    }
    bool isFirst = test == tests.front();
    counter.bound =
        isFirst ? bound->first : (*step > 0 ? minimum : maximum)(counter.bound, bound->first);
    counter.test = tests.size() == 1 ? bound->second : Operator::And;
    fits = fits && fitsCounter(*loop.index + *step, *(*test)[0].type);
    for (const Expr *side : test->operands) {
      const Expr &own = withoutImplicitConversions(*side);
      counter.hasWiderBound |=
          (own.type->isSigned || *step < 0) && !own.value && !variable.type->holds(*own.type);
    }
  }
  if (rest.size() == tests.size()) return {stmt.expr};

  Formula index = *loop.index;
  Formula travelled = *step > 0 ? index - counter.first : counter.first - index;
  Formula range = lessEqual(0, travelled) &&
                  (*step > 0 ? lessEqual(index, counter.bound) : lessEqual(counter.bound, index)) &&
                  equal(remainder(travelled, abs(*step)), 0);
  llvm::SaveAndRestore inRange(state.reach, state.reach && range);
  if (!require(fits, *stmt.step, "the counter must not wrap around")) return {stmt.expr};
  loop.counter = counter;
  loop.range = range;
  return rest;
}

void Walker::walkLoop(const Stmt &stmt) {
  const Variable *counter = counterOf(stmt);
  Loop &loop =
      nest.loops.emplace_back(Loop{.stmt = &stmt, .parent = current, .depth = depth() + 1});
  loop.mayStopEarly = mayStopEarly(stmt);
  loop.isAround = outline && !isInSummary && outline->around.contains(&stmt);
  if (stmt.init) walk(*stmt.init);
  Scalars setByHeader;
  if (!loop.parent && stmt.init)
    for (const auto &[variable, value] : state.scalars)
      if (sets(*stmt.init, *variable)) setByHeader[variable] = value;
  loop.reached = state.reach;

  Symbol &index = context.symbols.fresh(Symbol::Kind::Index, nullptr, loop.depth);
  loop.index = &index;
  std::optional<Value> first;
  if (counter && !writes[stmt.body].contains({baseOf(*counter), nullptr}))
    first = load(locate((*stmt.step)[0]), (*stmt.step)[0], nullptr);

  // Whether a time loop runs at all is known more often than how long it does.
  Formula begins = 1;
  if (loop.isAround && stmt.expr && stmt.form != Stmt::LoopForm::Do && isPure(*stmt.expr)) {
    llvm::SaveAndRestore asItIs(state.reach);
    state.reach = test(*stmt.expr);
    disregardData(1);
    begins = state.reach;
  }
  Scalars before = carriedBy(loop);
  current = &loop;
  forget(stmt);
  std::vector<const Expr *> tests;
  if (stmt.expr && stmt.form != Stmt::LoopForm::Do) tests = {stmt.expr};
  if (first) tests = count(loop, *first, *counter);
  if (loop.counter) {
    index.variable = counter;
    index.type = counter->type;
    state.scalars[counter] = numberOf(index);
    before.erase(counter);
  } else {
    loop.range = lessEqual(0, index);
  }
  startInductions(loop, before);
  Scalars atStart;
  for (const auto &[variable, value] : before) {
    const Value &start = atStart[variable] = state.scalars.at(variable);
    if (!loop.parent && start.number) nest.carried[variable] = start.number->symbol();
  }
  if (!loop.counter && !tests.empty() && countByTest(loop)) tests.clear();
  loop.mayStopEarly |= !loop.counter || !tests.empty();

  if (loop.mayStopEarly) loop.range = loop.range && begins;
  state.reach = loop.domain() && (loop.mayStopEarly ? flag() : 1);
  Formula begun = state.reach;
  size_t firstInBody = nest.accesses.size();
  for (const Expr *part : tests) {
    Formula passes = test(*part);
    state.reach = state.reach && passes;
  }
  if (loop.isAround) disregardData(loop.reached);
  noteInductions(loop, before, setByHeader);
  continued[&stmt] = {.reach = 0};
  walk(*stmt.body);
  for (const Access &access : llvm::drop_begin(nest.accesses, firstInBody))
    if (access.isWrite && counter && access.base.object == counter)
      writes[stmt.body].insert({access.base, nullptr});

  state = merge(state, continued[&stmt], flag());
  if (state.reach.isFalse()) forget(stmt);
  bool hasCounter = loop.counter && loop.counter->variable;
  state.reach = hasCounter || !loop.mayStopEarly ? begun : begun && flag();
  if (hasCounter) {
    store(locate((*stmt.step)[0]), (*stmt.step)[0], numberOf(index));
  } else {
    if (stmt.step) evaluate(*stmt.step);
    if (stmt.form == Stmt::LoopForm::Do) evaluate(*stmt.expr);
  }
  learnSteps(loop, atStart);

  current = loop.parent;
  forget(stmt);
  state.reach = loop.reached && (returnsFrom(stmt) ? flag() : 1);
  finishInductions(loop, before);
}

} // namespace pwadvise::analysis
