#include "patterns/Parallelism.h"

#include "analysis/Liveness.h"
#include "patterns/Fixes.h"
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

/// `for (i = 0, s = 0; ...)` sets `s` once, which no clause can say.
Answer asSetByHeader(const Question &question) {
  const Stmt &loop = *question.loop.stmt;
  const Variable *variable = question.base().object;
  if (question.loop.parent || !loop.init || !variable || !sets(*loop.init, *variable) ||
      question.loop.find(*variable))
    return std::nullopt;
  return Obstacle{.id = "loop-form",
                  .message = "its header sets " + quote(variable->name) + " as well as its counter",
                  .advice = "set " + quote(variable->name) + " before the loop",
                  .fixes = hoistingFromHeader(loop)};
}

OrObstacle<Parallelism> resolveScalar(const Question &question) {
  for (auto recognise : {asSetByHeader, asScalarReduction, asInduction, asArgExtremum})
    if (Answer answer = recognise(question)) return *answer;
  Answer asOwn = asPrivate(question);
  if (asOwn && (*asOwn || asOwn->obstacle().id != "last-value")) return *asOwn;
  if (asOwn) {
    if (Answer answer = asSameStores(question, {})) return *answer;
    return asConditionalLastValue(question).value_or(*asOwn);
  }
  if (Answer answer = asScalarScan(question)) return *answer;
  Dependences dependences =
      dependencesAcross(question.context, question.nest, question.loop, question.accesses);
  if (dependences.empty())
    return Obstacle{"shared-variable",
                    "a single iteration writes " + quote(question.base().name())};
  return recurrenceAmong(question, dependences);
}

} // namespace

OrObstacle<Parallelism> resolve(const Question &question) {
  const Base &base = question.base();
  if (base.object && base.object == question.loop.counter->variable) return asCounter(question);
  if (!writes(question.accesses) && !(base.object && question.loop.find(*base.object)))
    return Parallelism();
  if (base.isScalarVariable()) return resolveScalar(question);

  Dependences dependences =
      dependencesAcross(question.context, question.nest, question.loop, question.accesses);
  if (dependences.empty()) return Parallelism();
  if (dependences.front().standsForMany) return recurrenceAmong(question, dependences);
  if (Answer answer = asGuardedForall(question, dependences)) return *answer;
  Answer asOwn = asPrivate(question), scatter = asScatter(question, dependences);
  if (asOwn && *asOwn) return *asOwn;
  if (scatter && (*scatter)->scatters.front().assumption) return *scatter;
  if (Answer answer = asArrayReduction(question, dependences)) return *answer;
  if (Answer answer = asSameStores(question, dependences)) return *answer;
  if (Answer answer = asScanInPlace(question, dependences)) return *answer;
  if (scatter) return *scatter;
  return asOwn ? *asOwn : recurrenceAmong(question, dependences);
}

std::map<const Expr *, Update> updatesIn(const Nest &nest, const Loop &loop) {
  std::map<const Expr *, Update> updates = updatesIn(*loop.stmt->body);
  for (const Function *callee : nest.callees) updates.merge(updatesIn(*callee->body));
  return updates;
}

void Parallelism::add(const Parallelism &other) {
  llvm::append_range(scoped, other.scoped);
  llvm::append_range(arrayReductions, other.arrayReductions);
  llvm::append_range(selections, other.selections);
  llvm::append_range(sameStores, other.sameStores);
  llvm::append_range(scatters, other.scatters);
  llvm::append_range(scans, other.scans);
  llvm::append_range(requirements, other.requirements);
}

bool Parallelism::isForall() const {
  return !has(Scoped::Sharing::Reduction) && arrayReductions.empty() && selections.empty() &&
         sameStores.empty() && scatters.empty() && scans.empty();
}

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
  return !variable || llvm::none_of(nest.callees, [&](const Function *callee) {
    return !loop.stmt->span.contains(callee->span) && mentions(*callee->body, *variable);
  });
}

bool Question::isFixed(const Expr &value) const {
  auto isWritten = [&](const Variable &variable) {
    return llvm::any_of(nest.accesses, [&](const Access &access) {
      return access.isWrite && access.base.object == &variable;
    });
  };
  return isPure(value) && !anyExpr(value, [&](const Expr &part) {
           if (!part.is(Expr::Kind::Load)) return false;
           const Variable *variable = loadedVariable(part);
           return !variable || isWritten(*variable) || loop.stmt->contains(variable->declaration);
         });
}

const Expr *Question::wholeAssignmentOf(const Access &write) const {
  const Stmt &stmt = *write.statement;
  bool isWhole = !write.call && stmt.is(Stmt::Kind::Expression) &&
                 stmt.expr->is(Expr::Kind::Assign) && stmt.expr->operands[0] == write.place &&
                 stmt.span.exact && stmt.parent->init != &stmt;
  return isWhole ? stmt.expr : nullptr;
}

OrObstacle<Parallelism> parallelismOf(Context &context, const Nest &nest, const Loop &loop,
                                      const Options &options, AccessTest isIncluded) {
  if (!loop.counter || loop.mayStopEarly)
    return Obstacle{"loop-form", "the number of its iterations is not known when it starts"};
  std::map<const Expr *, Update> updates = updatesIn(nest, loop);
  Parallelism all;
  std::optional<Obstacle> doubt;
  for (auto &[base, accesses] : sharedAccessesIn(nest, loop)) {
    if (isIncluded) std::erase_if(accesses, [&](const Access *each) { return !isIncluded(*each); });
    if (accesses.empty()) continue;
    OrObstacle<Parallelism> own = resolve({context, nest, loop, updates, accesses, options});
    if (!own) {
      if (own.obstacle().isProved) return own;
      if (!doubt) doubt = own.obstacle();
      continue;
    }
    all.add(*own);
  }
  if (!doubt) doubt = checkNames(context, all, loop);
  if (doubt) return *doubt;
  return all;
}

std::optional<Obstacle> checkNames(const Context &context, const Parallelism &all,
                                   const Loop &loop) {
  for (const Scoped &scoped : all.scoped)
    if (!context.usage.isNameable(*scoped.variable, *loop.stmt) &&
        (scoped.sharing != Scoped::Sharing::Stepped ||
         !loop.stmt->contains(scoped.variable->declaration)))
      return Obstacle{"shared-variable",
                      "it writes " + quote(scoped.variable->name) +
                          ", which a clause before it cannot name",
                      {{scoped.variable->span, "it is declared here"}}};
  return std::nullopt;
}

} // namespace pwadvise::patterns
