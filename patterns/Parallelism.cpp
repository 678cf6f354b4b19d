#include "patterns/Parallelism.h"

#include "analysis/Liveness.h"
#include "patterns/Recognisers.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::patterns {
namespace {

using namespace analysis;

OrObstacle<Parallelism> asCounter(const Question &question) {
  const Variable &counter = *question.base().object;
  const Stmt &loop = *question.loop.stmt;
  if (!question.isLexical())
    return Obstacle{"shared-variable",
                    "a function that it calls uses its counter " + quote(counter.name)};
  if (loop.contains(counter.declaration)) return Parallelism();
  bool isLive = isLiveAfter(question.context, counter, loop);
  return Parallelism{
      .scoped = {{&counter, isLive ? Scoped::Sharing::LastPrivate : Scoped::Sharing::Private}}};
}

OrObstacle<Parallelism> resolve(const Question &question) {
  if (question.base().object == question.loop.counter->variable) return asCounter(question);
  if (!writes(question.accesses)) return Parallelism();
  if (Answer answer = asScalarReduction(question)) return *answer;
  if (question.base().isScalarVariable())
    if (Answer answer = asPrivate(question)) return *answer;

  Dependences dependences =
      dependencesAcross(question.context, question.nest, question.loop, question.accesses);
  if (dependences.empty() && !question.base().isScalarVariable()) return Parallelism();
  if (dependences.empty())
    return Obstacle{"shared-variable",
                    "a single iteration writes " + quote(question.base().name())};
  if (dependences.front().standsForMany)
    return Obstacle{"too-complex", "it has too many accesses to " + quote(question.base().name()) +
                                       " that may meet"};
  if (!question.base().isScalarVariable()) {
    if (Answer answer = asGuardedForall(question, dependences)) return *answer;
    if (Answer answer = asPrivate(question)) return *answer;
    if (Answer answer = asArrayReduction(question, dependences)) return *answer;
  }
  return recurrenceAmong(question, dependences);
}

} // namespace

const Scoped *Parallelism::find(const Variable &variable) const {
  auto found =
      llvm::find_if(scoped, [&](const Scoped &each) { return each.variable == &variable; });
  return found == scoped.end() ? nullptr : &*found;
}

bool Parallelism::has(Scoped::Sharing sharing) const {
  return llvm::any_of(scoped, [&](const Scoped &each) { return each.sharing == sharing; });
}

const Update *Question::updateOf(const Access &access) const {
  auto found = updates.find(access.place);
  return found == updates.end() ? nullptr : &found->second;
}

bool Question::isLexical() const {
  const Variable *variable = base().variable();
  bool isNamedByCallee = llvm::any_of(nest.calls, [&](const Expr *call) {
    bool isNamed = false;
    if (call->callee->body)
      forEachExpr(*call->callee->body,
                  [&](const Expr &part) { isNamed |= variable && part.variable == variable; });
    return isNamed;
  });
  return !isNamedByCallee;
}

OrObstacle<Parallelism> parallelismOf(Context &context, const Nest &nest, const Loop &loop,
                                      const Options &options) {
  if (!loop.counter || loop.mayStopEarly)
    return Obstacle{"loop-form", "the number of its iterations is not known when it starts"};
  std::map<const Expr *, Update> updates = updatesIn(*loop.stmt);
  Parallelism all;
  std::optional<Obstacle> doubt;
  for (const auto &[base, accesses] : sharedAccessesIn(nest, loop)) {
    OrObstacle<Parallelism> own = resolve({context, nest, loop, updates, accesses, options});
    if (!own) {
      if (own.obstacle().isProved) return own;
      if (!doubt) doubt = own.obstacle();
      continue;
    }
    llvm::append_range(all.scoped, own->scoped);
    llvm::append_range(all.arrayReductions, own->arrayReductions);
    llvm::append_range(all.requirements, own->requirements);
  }
  if (doubt) return *doubt;
  for (const Scoped &scoped : all.scoped)
    if (!context.usage.isNameable(*scoped.variable, *loop.stmt))
      return Obstacle{"shared-variable",
                      "it writes " + quote(scoped.variable->name) +
                          ", which a clause before it cannot name",
                      {{scoped.variable->span, "it is declared here"}}};
  return all;
}

} // namespace pwadvise::patterns
