#include "analysis/Arithmetic.h"
#include "analysis/Constants.h"
#include "analysis/Extremes.h"
#include "analysis/Walker.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::analysis {
namespace {

using Kind = Expr::Kind;

constexpr size_t LargestFormula = 200;

/// That `value`, which some operation or conversion has produced, is within `type`.
/// Nothing is taken to count as far as 2^63.
Formula fits(const Formula &value, const Type &type) {
  if (type.bytes >= 8) return type.isSigned ? 1 : lessEqual(0, value);
  return between(leastOf(type), value, mostOf(type));
}

bool isRing(Operator op) {
  return op == Operator::Add || op == Operator::Subtract || op == Operator::Multiply ||
         op == Operator::Negate || op == Operator::ShiftLeft;
}

/// Whether 64-bit arithmetic is plainly meant to wrap around, unlike that of sizes and subscripts.
bool isHash(const Formula &value) {
  Formula known = today(value);
  return llvm::any_of(known.terms(), [](const Formula::Term &term) {
    return term.factors.size() > 4 || (!term.factors.empty() && abs(term.coefficient) > INT32_MAX);
  });
}

bool isNull(const Expr &expr) {
  const Expr &bare = withoutConversions(expr);
  return expr.type->isPointer() && bare.is(Kind::Literal) && bare.value.value_or(0) == 0;
}

} // namespace

unsigned depthOf(const Formula &formula) {
  unsigned deepest = 0;
  for (const Symbol *symbol : formula.symbols()) deepest = std::max(deepest, symbol->depth);
  return deepest;
}

Value numberOf(const Formula &formula) { return {.number = formula, .depth = depthOf(formula)}; }

bool Walker::holds(const Formula &condition) {
  return condition.isTrue() ||
         solver.implies(state.reach && knownAbout(context, nest, state.reach && condition),
                        condition);
}

/// The conjuncts of `all` that symbols connect with `subject`.
static Formula partBearingOn(const Formula &all, const Formula &subject) {
  std::vector<Formula> rest = conjunctsOf(all);
  Formula part = 1;
  auto take = [&](const Formula &test) {
    const bool bears = test.mentions(
        [&](const Symbol &each) { return subject.mentions(each) || part.mentions(each); });
    if (bears) part = part && test;
    return bears;
  };
  while (std::erase_if(rest, take) > 0) continue;
  return part;
}

/// Makes sure that `condition` holds wherever this point is reached, by proof or by a requirement.
bool Walker::require(const Formula &condition, const Expr &source, const std::string &reason) {
  std::vector<Requirement> needed;
  for (const Formula &part : conjunctsOf(condition)) {
    if (holds(part)) continue;
    Formula onEntry = part;
    const Atom *atom = part.atom();
    if (atom && atom->kind == Atom::Kind::NonNegative && !isAffineIn(part, isInner)) {
      Formula runs = solver.simplify(exists(isInner, state.reach), 1).value_or(1);
      std::optional<Extreme> least = leastOver(solver, atom->operands[0], state.reach, runs);
      if (!least) return false;
      onEntry = lessEqual(0, least->value) && least->condition;
      if (holds(onEntry)) continue;
    }
    // No guard tests an execution's requirements, so none may hold only by never getting here.
    const Formula reach = execution ? partBearingOn(state.reach, part) : state.reach;
    if (onEntry.mentions(isInner)) onEntry = conditionAgainst(context, nest, reach && !part);
    Formula met = onEntry;
    for (const Formula &test : conjunctsOf(state.reach))
      if (execution && !test.mentions(isInner)) met = met && test;
    if (solver.isImpossible(today(met && knownAbout(context, nest, met)))) return false;
    needed.push_back({onEntry, {source.span, reason}});
  }
  llvm::append_range(nest.requirements, needed);
  return true;
}

Value Walker::unknown(const Type &type, unsigned depth, const Expr *source) {
  if (!type.isIntegral() && !type.isPointer()) return {.depth = depth};
  const Symbol *symbol = source && depth == 0 ? nameOnEntry(*source) : nullptr;
  if (!symbol) {
    // What an execution works out only once is as good as given.
    bool isGiven = execution && depth <= 1 && type.isIntegral();
    Symbol &unnamed =
        context.symbols.fresh(isGiven ? Symbol::Kind::Entry : Symbol::Kind::Varying, &type, depth);
    if (isAlone) execution->drawn.insert(&unnamed);
    // A private container cannot be named, but still owns its elements.
    if (source && (depth == 0 || course) && source->is(Kind::Load) && (*source)[0].field &&
        (*source)[0].field->ownsTarget)
      unnamed.expr = &inOuterNames(*source);
    symbol = &unnamed;
  }
  if (type.isIntegral()) return {.number = *symbol, .depth = depth};
  return {.target = Place{{.pointer = symbol}, {{}}, type.element}, .depth = depth};
}

Formula Walker::subscript(const Value &value, const Type &type, const Expr &source) {
  const Formula &condition = type.bytes >= 8 ? value.congruentIf : value.exactIf;
  if (value.number && require(condition, source, "this subscript must not wrap around"))
    return *value.number;
  return *computedFrom({value},
                       numberOf(context.symbols.fresh(Symbol::Kind::Varying, &type, value.depth)))
              .number;
}

Formula Walker::test(const Expr &expr) {
  Value value = evaluate(expr);
  if (value.target) return isNonNull(value, expr);
  if (!value.number)
    return less(0, context.symbols.fresh(Symbol::Kind::Varying, nullptr, value.depth));
  Formula truth =
      !equal(*(holds(value.exactIf) ? value : unknown(*expr.type, value.depth, &expr)).number, 0);

  // To isl each `x != y` is two cases, which is too much to pay for knowing nothing about data.
  bool isDenied = truth.atom() && truth.atom()->kind == Atom::Kind::Not;
  Formula equation = isDenied ? !truth : truth;
  if (!equation.atom() || equation.atom()->kind != Atom::Kind::Zero ||
      !equation.mentions(isVarying))
    return truth;
  auto [known, isNew] = equations.try_emplace(equation);
  if (isNew) {
    const Symbol &truthOf =
        context.symbols.fresh(Symbol::Kind::Varying, nullptr, analysis::depthOf(equation));
    nest.meanings[&truthOf] = equation;
    known->second = less(0, truthOf);
  }
  return isDenied ? !known->second : known->second;
}

Formula Walker::isNonNull(const Value &pointer, const Expr &source) {
  const Place &place = *pointer.target;
  if (place.base.object) return 1;
  if (place.path == std::vector{Step()}) return less(0, *place.base.pointer);
  nest.addressUses.push_back(&source);
  return flag();
}

Value Walker::evaluateBinary(const Expr &expr) {
  if (expr.op == Operator::And || expr.op == Operator::Or) {
    bool isAnd = expr.op == Operator::And;
    Formula left = test(expr[0]), right;
    branch(isAnd ? left : !left, [&] { right = test(expr[1]); }, [] {});
    return numberOf(isAnd ? left && right : left || right);
  }
  if (expr.op == Operator::Equal || expr.op == Operator::NotEqual)
    for (size_t side : {0, 1})
      if (isNull(expr[side]))
        return numberOf(expr.op == Operator::Equal ? !test(expr[1 - side]) : test(expr[1 - side]));
  Value left = evaluate(expr[0]), right = evaluate(expr[1]);
  if (expr.op == Operator::Comma) return right;
  if (execution && left.target && execution->deviceAddresses.contains(left.target->base.pointer) &&
      (expr.op == Operator::Equal || expr.op == Operator::NotEqual) && right.target &&
      right.target->base != left.target->base)
    return numberOf(expr.op == Operator::NotEqual);
  if (left.target && right.target && left.target->base != right.target->base)
    nest.addressUses.push_back(&expr);
  else if (auto gap = left.target && right.target ? distance(right, left, expr) : std::nullopt)
    return numberOf(*apply(expr.op, *gap, 0));
  return operate(expr.op, left, right, *expr.type, expr);
}

Value Walker::convert(const Value &value, const Type &from, const Type &to, const Expr *source) {
  if (value.target && to.isPointer() && value.target->type &&
      value.target->type->isKindOf(*to.element))
    return value;
  if (value.target && to.isPointer() && execution &&
      (to.element->identity == "void" || from.element->identity == "void")) {
    Value same = value;
    if (from.element->identity == "void") same.target->type = to.element;
    return same;
  }
  if (value.target && to.isPointer() && value.target->base.isUnknown() &&
      value.target->base.depth > 0)
    return allocated(to);
  if (!value.number || !to.isIntegral()) return unknown(to, value.depth, source);
  if (to.holds(from))
    return {value.number,
            {},
            value.depth,
            value.exactIf,
            from.bytes >= 8 ? value.congruentIf : value.exactIf};
  if (to.is(Type::Kind::Bool))
    return {!equal(*value.number, 0), {}, value.depth, value.exactIf, value.exactIf};
  Formula given = from.bytes >= 8 ? value.congruentIf : value.exactIf;
  Formula exact = given && fits(*value.number, to);
  return {value.number, {}, value.depth, exact, to.bytes >= 8 ? given : exact};
}

/// isl divides only by numbers, but an index that is wrapped once round an extent needs no
/// division.
std::optional<Formula> Walker::divide(Operator op, const Formula &a, const Formula &b) {
  if (b.constant()) return b.isFalse() ? std::nullopt : apply(op, a, b);
  if (b.mentions(isInner)) return std::nullopt;
  if (!a.mentions(isInner)) {
    std::optional<Integer> divisor = solver.fixedValue(b, knownAbout(context, nest, b));
    return divisor > Integer(0) ? apply(op, a, *divisor) : std::nullopt;
  }
  for (int64_t turns : {0, 1}) {
    Formula rest = a - b * turns;
    if (op != Operator::Remainder || !holds(between(0, rest, b * 2 - 1))) continue;
    return select(less(rest, b), rest, rest - b);
  }
  if (op == Operator::Remainder && holds(between(0, a, b * 3 - 1)))
    return select(less(a, b), a, select(less(a, b * 2), a - b, a - b * 2));
  std::optional<Integer> fixed = solver.fixedValue(b, knownAbout(context, nest, b));
  return apply(op, a, fixed > Integer(0) ? *fixed : b);
}

/// `a >> 3` and `a & 7` divide by 8, if `a` is not negative.
std::optional<Formula> Walker::divideByBits(Operator op, const Formula &a, const Formula &b) {
  std::optional<Formula> divisor =
      op == Operator::BitAnd ? b + 1 : apply(Operator::ShiftLeft, 1, b);
  std::optional<Integer> power = divisor ? divisor->constant() : std::nullopt;
  if (!power || *power < 1 || *power > INT32_MAX ||
      !llvm::isPowerOf2_64(static_cast<int64_t>(*power)) || a.mentions(isVarying) ||
      !isAffineIn(a, isInner) || !holds(lessEqual(0, a)))
    return std::nullopt;
  return op == Operator::BitAnd ? remainder(a, *power) : quotient(a, *power);
}

Value Walker::operate(Operator op, const Value &a, const Value &b, const Type &type,
                      const Expr &source) {
  unsigned deepest = std::max(a.depth, b.depth);
  if (type.isPointer() && (op == Operator::Add || op == Operator::Subtract) &&
      (a.target || b.target)) {
    bool isLeft = a.target.has_value();
    Formula offset = subscript(isLeft ? b : a, *source[isLeft ? 1 : 0].type, source);
    Place moved =
        advance(isLeft ? *a.target : *b.target, op == Operator::Add ? offset : -offset, source);
    moved.isComputed = true;
    return {.target = moved, .depth = deepest};
  }
  std::optional<Formula> result;
  if (a.number && b.number && type.isIntegral())
    result = op == Operator::Divide || op == Operator::Remainder ? divide(op, *a.number, *b.number)
             : op == Operator::BitAnd || op == Operator::ShiftRight
                 ? divideByBits(op, *a.number, *b.number)
                 : apply(op, *a.number, *b.number);
  bool isWide = type.isUnsigned() && type.bytes >= 8;
  if (!result || result->size() > LargestFormula || (isWide && isHash(*result)))
    return computedFrom({a, b}, unknown(type, deepest, &source));

  Formula exact = a.exactIf && b.exactIf;
  // What is compared may be no count at all: `i + offset < n` is a common test for both ends.
  if (isComparison(op) && source[0].type->isUnsigned() && source[0].type->bytes >= 8)
    for (const Formula &side : {*a.number, *b.number})
      if (!side.symbol()) exact = exact && lessEqual(side, mostOf(*source[0].type));
  if (!isRing(op) || type.isSigned) return {result, {}, deepest, exact, exact};
  if (type.bytes < 8) exact = exact && fits(*result, type);
  if (type.bytes < 8) return {result, {}, deepest, exact, exact};
  Formula congruent = a.congruentIf && b.congruentIf;
  bool mayBeNegative = op == Operator::Subtract || op == Operator::Negate || exact != congruent;
  return {result, {}, deepest, congruent && (mayBeNegative ? fits(*result, type) : 1), congruent};
}

Value Walker::assign(const Expr &expr) {
  Value value = evaluate(expr[1]);
  Place place = locate(expr[0]);
  const Type &type = *expr[0].type;
  std::optional<Value> old;
  if (expr.op != Operator::None) {
    old = load(place, expr[0], nullptr);
    const Type &wide = *expr.computedIn;
    if (value.number && wide.isIntegral() && expr.op != Operator::ShiftLeft)
      value = convert(value, *expr[1].type, wide, nullptr);
    value = operate(expr.op, convert(*old, type, wide, nullptr), value, wide, expr);
    value = convert(value, wide, type, nullptr);
  }
  store(place, expr[0], value);
  if (expr[0].field && expr[0].field->sharesStorage) return unknown(type, depth());
  return expr.yieldsOldValue ? *old : value;
}

Value Walker::evaluate(const Expr &expr) {
  Value value = evaluateParts(expr);
  // What is private has no name, but the call of its accessor has.
  bool isHidden =
      expr.accessor && value.depth == 0 && value.number && value.number->mentions(isVarying);
  const Symbol *symbol = isHidden ? nameOnEntry(expr) : nullptr;
  if (!symbol) return value;
  nest.invariantValues.insert(nest.invariants[&expr] = symbol);
  return numberOf(*symbol);
}

Value Walker::evaluateParts(const Expr &expr) {
  // A `const int n` keeps its name, like any other variable; the facts have its value.
  auto isNamed = [&](const Expr &part) {
    return part.variable && part.variable->initialiser && !declaredAt.contains(part.variable) &&
           context.usage.isNameable(*part.variable, root);
  };
  if (expr.type->isIntegral() && expr.value && !anyExpr(expr, isNamed))
    if (std::optional<Formula> known = compileTimeValueOf(context.symbols, root, expr))
      if (!known->mentions([](const Symbol &symbol) { return spellingOf(*symbol.expr).empty(); }))
        return numberOf(*known);

  switch (expr.kind) {
  case Kind::Literal:
  case Kind::Constant: return unknown(*expr.type, 0);
  case Kind::Load: return load(locate(expr[0]), expr[0], &expr);
  case Kind::Address: {
    Place place = locate(expr[0]);
    place.isComputed |= !expr.isImplicit;
    return {.target = place, .depth = depthOf(place)};
  }
  case Kind::Decay: {
    Place place = locate(expr[0]);
    const Type &array = place.type && place.type->isArray() ? *place.type : *expr[0].type;
    Step step = {.extent = extentOf(place.base, array)};
    step.mayBeLonger =
        step.extent && step.extent->constant() && !place.path.empty() && !place.path.back().field &&
        anyExpr(*array.extent, [](const Expr &part) { return part.is(Kind::Constant); });
    place.path.push_back(step);
    place.type = array.element;
    place.isComputed = false;
    return {.target = place, .depth = depthOf(place)};
  }
  case Kind::Convert:
    if (expr[0].type->isPointer() && expr.type->is(Type::Kind::Bool))
      return numberOf(test(expr[0]));
    if (expr[0].type->isPointer() && expr.type->isIntegral()) nest.addressUses.push_back(&expr);
    return convert(evaluate(expr[0]), *expr[0].type, *expr.type, &expr);
  case Kind::Unary:
    if (expr.op == Operator::Not) return numberOf(!test(expr[0]));
    return operate(expr.op, evaluate(expr[0]), numberOf(0), *expr.type, expr);
  case Kind::Binary: return evaluateBinary(expr);
  case Kind::Conditional: {
    Formula condition = test(expr[0]);
    Value first, second;
    branch(condition, [&] { first = evaluate(expr[1]); }, [&] { second = evaluate(expr[2]); });
    return merge(first, second, condition, *expr.type);
  }
  case Kind::Assign: return assign(expr);
  case Kind::Call: return call(expr);
  case Kind::Closure:
    for (const Expr *captured : expr.operands) evaluate(*captured);
    break;
  case Kind::List:
    for (const Expr *item : expr.operands)
      if (evaluate(*item).target) nest.addressUses.push_back(item);
    break;
  case Kind::Opaque:
    if (course) return evaluateOpaque(expr);
    refuse("not-modelled",
           "it holds " + (expr.text.empty() ? "an expression that is not modelled" : expr.text),
           expr.span);
    break;
  case Kind::String: break;
  default: locate(expr);
  }
  return unknown(*expr.type, depth());
}

} // namespace pwadvise::analysis
