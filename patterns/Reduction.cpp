#include "analysis/Footprint.h"
#include "patterns/Recognisers.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::patterns {
namespace {

using namespace analysis;

std::optional<Obstacle> reordering(const Question &question, const Update &update) {
  bool rounds =
      !update.type().isIntegral() && update.op != Operator::Min && update.op != Operator::Max;
  if (!rounds || !question.options.keepsFloatingPointOrder) return std::nullopt;
  return Obstacle{"strict-fp",
                  "it would round " + quote(question.base().name()) +
                      " differently, which --strict-fp forbids",
                  {{update.statement->span, "the order of these operations would change"}},
                  /*isProved=*/true};
}

} // namespace

bool isSafeToEvaluate(const Question &question, const Expr &operand) {
  if (!isPure(operand) || mayTrap(operand)) return false;
  auto isInOperand = [&](const Access *access) {
    return anyExpr(operand, [&](const Expr &part) { return &part == access->place; });
  };
  for (const auto &[base, accesses] : sharedAccessesIn(question.nest, question.nest.root())) {
    if (base.isScalarVariable() || llvm::none_of(accesses, isInOperand)) continue;
    for (const Access *access : accesses)
      if (isInOperand(access) && llvm::any_of(access->path, [](const Step &step) {
            return step.index.mentions(isVarying);
          }))
        return false;
    OrObstacle<Footprint> footprint = footprintOf(question.context, question.nest, accesses, 1);
    if (!footprint || footprint->overreach || footprint->isClamped) return false;
  }
  return true;
}

OrObstacle<Parallelism> reordered(const Question &question, const std::vector<Update> &updates) {
  const Update &first = updates.front();
  std::string name = quote(question.base().name());
  if (std::optional<Obstacle> obstacle = reordering(question, first)) return *obstacle;
  for (const Update &update : updates)
    for (const Expr *operand : update.shortCircuited)
      if (!isSafeToEvaluate(question, *operand))
        return Obstacle{"short-circuit",
                        "it stops evaluating an operand once " + name + " is decided",
                        {{operand->span, "this may not be safe to evaluate in later iterations"}}};

  // Combining the threads' results turns any other number into 1, even if no update ran.
  bool isLogical = first.op == Operator::And || first.op == Operator::Or;
  if (!isLogical || first.type().is(Type::Kind::Bool) || question.loop.parent ||
      !question.base().isScalarVariable())
    return Parallelism();
  Formula isTruthValue = between(0, question.context.symbols.entry(*question.base().object), 1);
  if (question.context.solver.implies(knownAbout(question.context, question.nest, isTruthValue),
                                      isTruthValue))
    return Parallelism();
  return Parallelism{
      .requirements = {{isTruthValue, {first.statement->span, name + " must start as 0 or 1"}}}};
}

Answer asScalarReduction(const Question &question) {
  const Variable &variable = *question.base().object;
  if (!question.isLexical() || (question.loop.find(variable) && !question.loop.counter->variable))
    return std::nullopt;
  const Update *first = question.updateOf(*question.accesses.front());
  std::vector<Update> updates;
  for (const Access *access : question.accesses) {
    const Update *update = question.updateOf(*access);
    if (!update || update->op != first->op || access->place->variable != &variable)
      return std::nullopt;
    if (access->isWrite) updates.push_back(*update);
  }
  if (updates.empty()) return std::nullopt;
  OrObstacle<Parallelism> result = reordered(question, updates);
  if (result) result->scoped = {{&variable, Scoped::Sharing::Reduction, first->op, updates}};
  return result;
}

Answer asArrayReduction(const Question &question, const Dependences &dependences) {
  if (question.base().isUnknown()) return std::nullopt;
  ArrayReduction reduction{.accesses = question.accesses, .op = Operator::None};
  for (const Dependence &dependence : dependences)
    for (const Access *access : {dependence.earlier, dependence.later}) {
      const Update *update = question.updateOf(*access);
      if (!update || update->op == Operator::And || update->op == Operator::Or) return std::nullopt;
      if (!update->shortCircuited.empty()) return std::nullopt;
      if (update->op != question.updateOf(*dependence.earlier)->op) return std::nullopt;
      if (reduction.updates.empty()) reduction.op = update->op;
      reduction.isSparse |= dependence.isUnforeseeable();
      if (llvm::none_of(reduction.updates,
                        [&](const Update &known) { return known.places == update->places; }))
        reduction.updates.push_back(*update);
    }
  for (const Update &update : reduction.updates)
    if (std::optional<Obstacle> obstacle = reordering(question, update)) return *obstacle;
  reduction.hasOtherAccesses =
      !question.isLexical() || llvm::any_of(question.accesses, [&](const Access *access) {
        const Update *update = question.updateOf(*access);
        return !update || update->op != reduction.op;
      });
  return Parallelism{.arrayReductions = {reduction}};
}

} // namespace pwadvise::patterns
