#include "analysis/Nest.h"

#include "analysis/Facts.h"
#include "analysis/FormulaText.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::analysis {
namespace {

constexpr size_t LargestGuess = 200; ///< In nodes.

/// The loops of `nest`, but for those that are reached and counted just as an earlier one is.
std::vector<const Loop *> distinctLoopsOf(const Nest &nest) {
  std::vector<const Loop *> distinct;
  std::set<std::tuple<Formula, Formula, Formula, Integer>> seen;
  for (const Loop &loop : nest.loops)
    if (!loop.counter || loop.mayStopEarly ||
        seen.insert({loop.reached, loop.counter->first, loop.counter->bound, loop.counter->step})
            .second)
      distinct.push_back(&loop);
  return distinct;
}

/// That the loops are long: as long as can be asked of them, up to what a GPU would want.
Formula withLongLoops(Solver &solver, llvm::ArrayRef<const Loop *> loops, Formula given) {
  for (const Loop *loop : loops) {
    if (!loop->counter) continue;
    for (int64_t times : {1024, 16, 2}) {
      Formula longer = given && today(exists(isInner, loop->reached && loop->runs(times)));
      // Each quantifier multiplies the cases that isl must keep apart.
      if (longer.size() > LargestGuess) break;
      if (solver.isImpossible(longer)) continue;
      given = longer;
      break;
    }
  }
  return given;
}

} // namespace

std::string Base::name() const {
  if (rows) return rows->table.name();
  if (variable()) return variable()->name;
  return pointer->expr ? spellingOf(*pointer->expr) : "a pointer";
}

std::string spellingOf(const Base &base, llvm::ArrayRef<Step> path) {
  if (base.rows) return spellingOf(base.rows->table, path);
  std::string text = base.variable() ? base.name() : postfixSpellingOf(*base.pointer->expr);
  if (base.pointer && base.pointer->type->isReference && !path.empty()) path = path.drop_front();
  for (const Step &step : path)
    text += step.field ? "." + step.field->name : "[" + textOf(step.index) + "]";
  return text;
}

const Induction *Loop::find(const Variable &variable) const {
  auto found =
      llvm::find_if(inductions, [&](const Induction &each) { return each.variable == &variable; });
  return found == inductions.end() ? nullptr : &*found;
}

Formula Loop::turn() const {
  if (!counter) return *index;
  return quotient((*index - counter->first) * (isAscending() ? 1 : -1), abs(counter->step));
}

Formula Loop::turns() const {
  Formula size = abs(counter->step);
  return quotient((counter->bound - counter->first) * (isAscending() ? 1 : -1) + size, size);
}

bool Loop::contains(const Loop *other) const {
  while (other && other != this) other = other->parent;
  return other != nullptr;
}

bool Loop::isSpatial(const Nest &nest) const {
  return llvm::any_of(
      nest.accesses, [&](const Access &access) { return access.isWrite && access.follows(*this); });
}

bool Access::follows(const Loop &loop) const {
  return llvm::any_of(path, [&](const Step &step) { return step.index.mentions(*loop.index); });
}

Formula Loop::runs(int64_t times) const {
  Formula last = counter->first + counter->step * (times - 1);
  return isAscending() ? lessEqual(last, counter->bound) : lessEqual(counter->bound, last);
}

const Loop *Nest::find(const Stmt &stmt) const {
  auto found = llvm::find_if(loops, [&](const Loop &loop) { return loop.stmt == &stmt; });
  return found == loops.end() ? nullptr : &*found;
}

bool Nest::isUsedByCallee(const Variable &variable) const {
  return llvm::any_of(callees, [&](const Function *callee) {
    return !root().stmt->span.contains(callee->span) && mentions(*callee->body, variable);
  });
}

bool isShorterThan(Context &context, const Nest &nest, const Loop &loop, int64_t times) {
  Formula isLong = loop.runs(times);
  for (const Loop *outer = loop.parent; outer; outer = outer->parent)
    if (isLong.mentions(*outer->index)) isLong = isLong && outer->range;
  return context.solver.isImpossible(today(isLong && knownAbout(context, nest, isLong)));
}

Formula knownAbout(Context &context, const Nest &nest, const Formula &subject) {
  Formula required = 1;
  for (const Requirement &requirement : nest.requirements)
    if (requirement.condition.mentions([&](const Symbol &each) { return subject.mentions(each); }))
      required = required && requirement.condition;
  return required && factsAt(context, *nest.root().stmt, subject && required);
}

Formula conditionAgainst(Context &context, const Nest &nest, const Formula &bad,
                         const Formula &usually) {
  Solver &solver = context.solver;
  Formula known = knownAbout(context, nest, bad);
  if (solver.isImpossible(bad && known)) return 1;
  std::optional<Formula> possible = solver.simplify(exists(isInner, bad), 1);
  std::optional<Formula> safe = possible ? solver.simplify(!*possible, 1) : std::nullopt;
  if (!safe || safe->isFalse()) return 0;

  Formula everything = *safe && usually;
  std::vector<const Loop *> loops = distinctLoopsOf(nest);
  for (const Loop *loop : loops) everything = everything && loop->range;
  Formula facts = today(knownAbout(context, nest, everything) && usually);
  Formula longHere = withLongLoops(solver, loops, facts),
          longAnywhere = withLongLoops(solver, loops, today(usually));
  Formula natural = 1;
  for (const Symbol *symbol : safe->symbols()) natural = natural && today(lessEqual(0, *symbol));

  // Prefer the ways that need no negative size or stride.
  for (const Formula &signs : {natural, Formula(1)}) {
    std::vector<Formula> ways = disjunctsOf(*safe);
    std::erase_if(ways, [&](const Formula &way) {
      auto rulesOut = [&](const Formula &given) {
        return solver.isImpossible(given && signs && today(way));
      };
      return rulesOut(longHere) && (rulesOut(longAnywhere) || rulesOut(facts));
    });
    if (ways.empty()) continue;
    // Where `bad` could not even be attempted, any answer is safe.
    Formula kept = anyOf(ways);
    Formula shorter = solver.simplify(kept, usually).value_or(kept);
    return solver.isImpossible(shorter && *possible) ? shorter : kept;
  }
  return 0;
}

} // namespace pwadvise::analysis
