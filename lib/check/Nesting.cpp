#include "check/Nesting.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::check {

using namespace analysis;

const Loop *collapsibleLoopOf(const Subject &subject, const Construct &construct) {
  const Nest &nest = subject.execution.nest;
  if (!isAssertedParallel(construct)) return nullptr;
  const Loop &outer = *construct.loops.back();
  const Stmt &stmt = withoutBraces(*outer.stmt->body);
  auto inner = llvm::find_if(
      nest.loops, [&](const Loop &loop) { return loop.parent == &outer && loop.stmt == &stmt; });
  if (inner == nest.loops.end() || !outer.stmt->body->directives.empty() || !stmt.hasPlainHeader ||
      !inner->counter || !inner->counter->variable || inner->mayStopEarly || !stmt.init ||
      inner->counter->test == Operator::And || inner->counter->test == Operator::NotEqual ||
      inner->counter->hasWiderBound || inner->turns().mentions(isInner) ||
      inner->counter->first.mentions(isInner) ||
      isShorterThan(subject.context, nest, *inner, patterns::FewIterations))
    return nullptr;
  bool holdsDirectives = false;
  forEachStmt(stmt, [&](const Stmt &part) {
    for (const Directive *directive : part.directives)
      holdsDirectives |= !directive->has(Leaf::Atomic);
  });
  std::optional<patterns::Parallelism> needed =
      holdsDirectives ? std::nullopt
                      : Advice(subject.context, *construct.loops.front()->stmt).onAll(stmt);
  if (!needed || !needed->arrayReductions.empty() || !needed->selections.empty() ||
      !needed->sameStores.empty() || !needed->scatters.empty())
    return nullptr;
  if (construct.directive
          ->listing(*inner->counter->variable, {"firstprivate", "shared", "reduction"})
          .first)
    return nullptr;
  auto hasClause = [&](const patterns::Scoped &scoped) {
    using Sharing = patterns::Scoped::Sharing;
    const Directive &directive = *construct.directive;
    if (scoped.sharing == Sharing::Reduction)
      return directive.listing(*scoped.variable, {"reduction"}).first != nullptr;
    return scoped.sharing == Sharing::Private &&
           (scoped.variable == inner->counter->variable ||
            directive.listing(*scoped.variable, {"private"}).first);
  };
  return llvm::all_of(needed->scoped, hasClause) ? &*inner : nullptr;
}

} // namespace pwadvise::check
