// One walk sees that an iteration adds a fixed amount to a variable. The next takes the variable to
// be `first + step * turn`, and checks that the iteration leaves it one step further.
#include "analysis/Walker.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/SaveAndRestore.h"

namespace pwadvise::analysis {
namespace {

using Kind = Expr::Kind;

/// An integer, or the last subscript of a pointer.
std::optional<Formula> positionOf(const Value &value) {
  if (!value.target) return value.number;
  const std::vector<Step> &path = value.target->path;
  return path.empty() || path.back().field ? std::nullopt : std::optional(path.back().index);
}

bool areInOneArray(const Value &a, const Value &b) {
  return a.target && b.target && positionOf(a) && positionOf(b) &&
         a.target->base == b.target->base &&
         llvm::ArrayRef(a.target->path).drop_back() == llvm::ArrayRef(b.target->path).drop_back();
}

Value movedTo(Value value, const Formula &position, const Type &type) {
  value.depth = std::max(value.depth, depthOf(position));
  if (value.target) {
    value.target->path.back().index = position;
    value.target->isComputed = true;
  } else {
    value.number = position;
    value.congruentIf = value.exactIf = value.exactIf && fitsCounter(position, type);
  }
  return value;
}

Induction inductionOf(const Variable &variable, const Value &value, const Formula &first,
                      const Formula &step) {
  if (!value.target) return {&variable, first, step};
  const std::vector<Step> &path = value.target->path;
  return {&variable, first, step, value.target->base, {path.begin(), path.end() - 1}};
}

} // namespace

/// The integers and pointers that one iteration may leave changed for the next, as they are now.
Walker::Scalars Walker::carriedBy(const Loop &loop) {
  Scalars carried;
  for (const auto &[base, field] : writes[loop.stmt]) {
    if (!base.isScalarVariable() || base.depth >= loop.depth) continue;
    const Type &type = *base.object->type;
    if (type.isPointer() || (type.is(Type::Kind::Integer) && !type.isEnum && type.bytes <= 8))
      carried[base.object] = valueOf(*base.object);
  }
  return carried;
}

void Walker::startInductions(Loop &loop, const Scalars &before) {
  for (const auto &[variable, value] : before) {
    auto step = steps.find({loop.stmt, variable});
    if (step == steps.end() || !step->second) continue;
    if (std::optional<Formula> first = positionOf(value))
      state.scalars[variable] =
          movedTo(value, *first + *step->second * loop.turn(), *variable->type);
    else
      step->second.reset();
  }
}

/// `to - from`, for two pointers. Those that the nest was given are taken to be in one array, as C
/// demands of pointers that are subtracted or ordered, and as a loop from one to the other shows.
std::optional<Formula> Walker::distance(const Value &from, const Value &to, const Expr &source) {
  if (areInOneArray(from, to)) return *positionOf(to) - *positionOf(from);
  auto givenPointer = [](const Value &value) {
    const Place &place = *value.target;
    return place.base.pointer && place.path.size() == 1 ? place.base.pointer->variable : nullptr;
  };
  const Variable *start = givenPointer(from), *end = givenPointer(to);
  if (!start || !end || start == end || start->type->isReference || end->type->isReference ||
      start->type->element->identity != end->type->element->identity)
    return std::nullopt;
  if (current->parent) nest.addressUses.push_back(&source);
  const Expr &gap = context.madeExpressions.emplace_back(
      Expr{.kind = Kind::Binary,
           .type = &longType(),
           .operands = {&context.loadOf(*end), &context.loadOf(*start)},
           .op = Operator::Subtract});
  return context.symbols.named(gap) + *positionOf(to) - *positionOf(from);
}

/// Counts a loop whose test compares inductions and fixed values. It walks the test if so.
bool Walker::countByTest(Loop &loop) {
  const Expr &whole = *loop.stmt->expr;
  const Expr &test = whole.is(Kind::Convert) && whole.type->is(Type::Kind::Bool) ? whole[0] : whole;
  bool isCompared = test.is(Kind::Binary) && isComparison(test.op);
  auto moves = [&](const Expr &part) {
    auto step = steps.find({loop.stmt, part.variable});
    return step != steps.end() && step->second;
  };
  auto hasOtherEffect = [&](const Expr &part) {
    return part.is(Kind::Opaque) || (part.is(Kind::Assign) && !moves(part[0])) ||
           (part.callee && !part.callee->has(LibraryRole::Effect::None));
  };
  if (!anyExpr(test, moves) || anyExpr(test, hasOtherEffect)) return false;

  State before = state;
  size_t accesses = nest.accesses.size(), requirements = nest.requirements.size();
  auto giveUp = [&] {
    state = before;
    forgetAccessesFrom(accesses);
    nest.requirements.resize(requirements);
    return false;
  };
  state.reach = loop.domain();
  Value left = evaluate(isCompared ? test[0] : test),
        right = isCompared ? evaluate(test[1]) : numberOf(0);
  Operator op = isCompared ? test.op : Operator::NotEqual;
  if (op == Operator::Greater || op == Operator::GreaterEqual ||
      (op == Operator::NotEqual && right.depth > left.depth)) {
    std::swap(left, right);
    op = mirrored(op);
  }
  std::optional<Formula> gap = left.number && right.number
                                   ? std::optional(*right.number - *left.number)
                               : left.target && right.target ? distance(left, right, test)
                                                             : std::nullopt;
  if (!gap || op == Operator::Equal) return giveUp();

  // The loop runs while `ahead - closing * turn` is not negative.
  Formula ahead = gap->substitute(*loop.index, 0);
  std::optional<Integer> closing = (ahead - gap->substitute(*loop.index, 1)).constant();
  if (!closing || *closing == 0 || *gap != ahead - Formula(*closing) * *loop.index ||
      analysis::depthOf(ahead) >= loop.depth)
    return giveUp();
  if (op == Operator::NotEqual && *closing < 0) ahead = -ahead, closing = -*closing;
  if (*closing < 0) return giveUp();
  state.reach = loop.reached;
  if (op == Operator::NotEqual &&
      !require(lessEqual(0, ahead) && equal(remainder(ahead, *closing), 0), test,
               "the loop must reach this bound"))
    return giveUp();
  if (op != Operator::LessEqual) ahead = ahead - 1;

  Formula passes = lessEqual(Formula(*closing) * *loop.index, ahead);
  state.reach = loop.domain() &&
                (equal(*loop.index, 0) || passes.substitute(*loop.index, *loop.index - Formula(1)));
  if (!require(left.exactIf && right.exactIf, test, "this test must not wrap around"))
    return giveUp();
  loop.counter = {.first = 0,
                  .bound = quotient(ahead + *closing, *closing) - 1,
                  .step = Integer(1),
                  .test = Operator::Less};
  loop.range = loop.range && passes;
  for (Access &access : llvm::drop_begin(nest.accesses, accesses))
    access.domain =
        access.isWrite ? access.domain && passes : access.domain.substitute(*loop.index, 0);
  return true;
}

/// Lists the inductions, with the values that they have as the body begins.
void Walker::noteInductions(Loop &loop, const Scalars &before, const Scalars &setByHeader) {
  const Variable *counter = loop.counter ? loop.counter->variable : nullptr;
  auto note = [&](const Variable &variable, const Formula &step) {
    const Value &value = state.scalars.at(&variable);
    std::optional<Formula> position = positionOf(value);
    if (!position || &variable == counter || !loop.stmt->expr ||
        !require(value.exactIf, *loop.stmt->expr, quote(variable.name) + " must not wrap around"))
      return;
    Formula first = *position - step * loop.turn();
    if (analysis::depthOf(first) < loop.depth)
      loop.inductions.push_back(inductionOf(variable, value, first, step));
  };
  for (const auto &[key, step] : steps)
    if (key.first == loop.stmt && step && before.contains(key.second)) note(*key.second, *step);
  for (const auto &[variable, value] : setByHeader)
    if (!writes[loop.stmt].contains({baseOf(*variable), nullptr})) note(*variable, 0);
  llvm::sort(loop.inductions, [](const Induction &a, const Induction &b) {
    return std::pair(a.variable->span.begin, a.variable->name) <
           std::pair(b.variable->span.begin, b.variable->name);
  });
}

void Walker::learnSteps(const Loop &loop, const Scalars &atStart) {
  for (const auto &[variable, start] : atStart) {
    const Value end = valueOf(*variable);
    const Type &type = *variable->type;
    std::optional<Formula> step;
    if (areInOneArray(start, end) || (start.number && end.number))
      step = *positionOf(end) - *positionOf(start);
    if (step && step->mentions(isInner)) step.reset();
    if (step && end.number &&
        !solver.implies(start.exactIf && fitsCounter(*start.number, type) &&
                            fitsCounter(*end.number, type),
                        end.exactIf))
      step.reset();
    auto known = steps.find({loop.stmt, variable});
    if (known == steps.end() && step && !step->isFalse())
      steps[{loop.stmt, variable}] = step;
    else if (known != steps.end() && known->second != step)
      known->second.reset();
  }
}

/// Gives the inductions the values that they have after the loop.
void Walker::finishInductions(const Loop &loop, const Scalars &before) {
  if (loop.mayStopEarly || loop.inductions.empty() || !loop.parent) return;
  Formula turns = holds(lessEqual(0, loop.turns())) ? loop.turns() : maximum(loop.turns(), 0);
  for (const auto &[variable, first, step, base, row] : loop.inductions)
    state.scalars[variable] = movedTo(before.at(variable), first + step * turns, *variable->type);
}

} // namespace pwadvise::analysis
