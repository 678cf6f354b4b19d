#include "patterns/Recognisers.h"

namespace pwadvise::patterns {

using namespace analysis;

Answer asGuardedForall(const Question &question, const Dependences &dependences) {
  Parallelism result;
  Formula required = 1;
  for (const Dependence &dependence : dependences) {
    if (!required.isTrue() && question.context.solver.isImpossible(required && dependence.meetIf))
      continue;
    Formula independent = independenceOf(question.context, question.nest, dependence);
    required = required && independent;
    if (question.context.solver.isImpossible(required)) return std::nullopt;
    const Expr &write =
        *(dependence.earlier->isWrite ? dependence.earlier : dependence.later)->place;
    result.requirements.push_back(
        {independent, {write.span, "no other iteration may touch " + quote(spellingOf(write))}});
  }
  // Tests that make sense one by one may together leave the loop next to no iterations.
  const Loop &loop = question.loop;
  Formula isLong = today(loop.reached && loop.runs(3) &&
                         knownAbout(question.context, question.nest, required && loop.range));
  Solver &solver = question.context.solver;
  if (result.requirements.size() > 1 && solver.isImpossible(isLong && today(required)) &&
      !solver.isImpossible(isLong))
    return std::nullopt;
  return result;
}

} // namespace pwadvise::patterns
