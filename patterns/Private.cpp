#include "analysis/Coverage.h"
#include "analysis/Liveness.h"
#include "patterns/Recognisers.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::patterns {

using namespace analysis;

Answer asPrivate(const Question &question) {
  const auto &[context, nest, loop, updates, accesses, options] = question;
  const Variable *variable = question.base().object;
  if (!variable || !variable->type->isPlainData || variable->type->needsConstructor)
    return std::nullopt;
  const Access &write =
      **llvm::find_if(accesses, [](const Access *access) { return access->isWrite; });
  std::string name = quote(variable->name);

  Parallelism result{.scoped = {{variable, Scoped::Sharing::Private}}};
  Scoped::Sharing &sharing = result.scoped.front().sharing;
  for (const Access *read : accesses) {
    if (read->isWrite) continue;
    Formula exposed = exposureOf(context, loop, *read, accesses);
    Formula covered = conditionAgainst(context, nest, exposed);
    if (!covered.isFalse()) {
      if (!covered.isTrue())
        result.requirements.push_back(
            {covered, {read->place->span, name + " must have been written before this"}});
      continue;
    }
    // What no iteration writes keeps the value that it had before the loop.
    for (const Access *other : accesses) {
      Formula meet = other->isWrite ? meetInAnyOrder(context, loop, *read, exposed, *other) : 0;
      if (!context.solver.isImpossible(meet && knownAbout(context, nest, meet)))
        return std::nullopt;
    }
    if (variable->type->isScalar()) return std::nullopt;
    sharing = Scoped::Sharing::FirstPrivate;
  }

  if (!question.isLexical())
    return Obstacle{"shared-variable",
                    "each thread needs its own " + name +
                        ", but a function that it calls uses the shared one",
                    {{write.place->span, "it is written here"}},
                    false,
                    "make " + name + " a local variable, or pass it as an argument"};
  if (!isLiveAfter(context, *variable, *loop.stmt)) return result;

  Formula complete =
      conditionAgainst(context, nest, incompletenessOf(context, nest, loop, accesses));
  bool isOnlyWritten = llvm::all_of(accesses, [](const Access *access) { return access->isWrite; });
  if (complete.isFalse() && isOnlyWritten && !variable->type->isScalar()) return std::nullopt;
  if (complete.isFalse() || sharing == Scoped::Sharing::FirstPrivate)
    return Obstacle{
        "last-value",
        name + " may be read after the loop, and the last iteration may not write all of it",
        {{write.place->span, "it is written here"}}};
  if (!complete.isTrue())
    result.requirements.push_back(
        {complete, {write.place->span, "each iteration must write all of " + name}});
  sharing = Scoped::Sharing::LastPrivate;
  return result;
}

} // namespace pwadvise::patterns
