#include "patterns/Band.h"

#include "analysis/Coverage.h"
#include "patterns/Recognisers.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::patterns {
namespace {

using namespace analysis;
using Sharing = Scoped::Sharing;

bool isOwnedByEachIteration(Answer answer, bool mayBeLive) {
  return answer && *answer &&
         llvm::all_of((*answer)->scoped,
                      [&](const Scoped &scoped) {
                        return scoped.sharing == Sharing::Private ||
                               (mayBeLive && scoped.sharing == Sharing::LastPrivate);
                      }) &&
         (*answer)->isForall();
}

class BandBuilder {
public:
  BandBuilder(Context &context, const Nest &nest, llvm::ArrayRef<const Loop *> loops,
              const Options &options)
      : context(context), nest(nest), loops(loops), options(options),
        updates(updatesIn(nest, nest.root())) {}

  std::optional<Band> build() && {
    std::map<Base, Accesses> groups;
    std::vector<Base> written;
    for (const Access &access : nest.accesses) {
      if (access.base.depth >= loops.size()) continue;
      groups[access.base].push_back(&access);
      if (!access.isWrite) continue;
      if (!access.base.isScalarVariable() && !isInBody(&access)) return std::nullopt;
      if (!llvm::is_contained(written, access.base)) written.push_back(access.base);
    }
    band.carried.resize(loops.size());
    // Scalars are the quicker to rule a band out.
    for (const Base &base : written)
      if (base.isScalarVariable() && !addScalar(groups[base])) return std::nullopt;
    for (const Base &base : written)
      if (!base.isScalarVariable() && !addArray(groups[base])) return std::nullopt;
    for (const Loop *loop : loops) {
      std::optional<Axis> axis = axisOf(context, *loop);
      if (!axis) return std::nullopt;
      band.axes.push_back(*axis);
    }
    if (checkNames(context, band.parallelism, nest.root())) return std::nullopt;
    return band;
  }

private:
  bool isInBody(const Access *access) const { return loops.back()->contains(access->loop); }

  bool areInBody(const Accesses &accesses) const {
    return accesses.front()->base.depth == 0 &&
           llvm::all_of(accesses, [&](const Access *access) { return isInBody(access); });
  }

  Question about(const Accesses &accesses, const Loop &loop) const {
    return {context, nest, loop, updates, accesses, options};
  }

  /// Takes the base as private, if it is so across every loop that shares and writes it.
  bool addPrivate(const Accesses &accesses, llvm::function_ref<Answer(const Question &)> ask) {
    Parallelism all;
    for (const Loop *loop : loops.drop_front(accesses.front()->base.depth)) {
      Accesses inside = accesses;
      std::erase_if(inside, [&](const Access *access) { return !loop->contains(access->loop); });
      if (!writes(inside)) continue;
      Answer answer = ask(about(inside, *loop));
      if (!isOwnedByEachIteration(answer, /*mayBeLive=*/loop->parent != nullptr)) return false;
      if (loop->parent) (*answer)->scoped.clear();
      all.add(**answer);
    }
    band.parallelism.add(all);
    return true;
  }

  bool addScalar(const Accesses &accesses) {
    if (addPrivate(accesses, resolve)) return true;
    if (!areInBody(accesses)) return false;
    OrObstacle<Parallelism> shared = resolve(about(accesses, nest.root()));
    if (!shared || !shared->scans.empty() ||
        (shared->isForall() && !shared->has(Sharing::Selected)))
      return false;
    auto isExposed = [&](const Access *read) {
      return !read->isWrite &&
             !context.solver.isImpossible(exposureOf(context, *loops.back(), *read, accesses));
    };
    bool isLastValue = llvm::any_of(shared->selections, [](auto &each) { return !each.key; });
    if ((isLastValue || !shared->sameStores.empty()) && llvm::any_of(accesses, isExposed))
      return false;
    band.parallelism.add(*shared);
    return true;
  }

  bool addArray(const Accesses &accesses) {
    if (!areInBody(accesses)) return false;
    std::vector<Dependences> carried;
    for (const Loop *loop : loops) {
      const Dependences &own =
          carried.emplace_back(dependencesAcross(context, nest, *loop, accesses));
      if (!own.empty() && own.front().standsForMany) return false;
    }
    // Only what both the outermost and the innermost loop share can be scratch or a total.
    if (!carried.front().empty() && !carried.back().empty() &&
        (addPrivate(accesses, asPrivate) || addReduction(accesses, carried)))
      return true;

    for (auto [loop, own, all] : llvm::zip(loops, carried, band.carried))
      for (Dependence &dependence : own) {
        if (llvm::any_of(all, [&](auto &known) { return known.meetIf == dependence.meetIf; }))
          continue;
        Formula condition = keepWithinRows(context, nest, *loop, dependence);
        if (!condition.isTrue())
          band.parallelism.requirements.push_back(
              {condition,
               {dependence.later->place->span,
                "the rows of " + quote(accesses.front()->base.name()) + " must not overlap"}});
        if (!context.solver.isImpossible(dependence.meetIf &&
                                         knownAbout(context, nest, dependence.meetIf)))
          all.push_back(dependence);
      }
    return true;
  }

  bool addReduction(const Accesses &accesses, const std::vector<Dependences> &carried) {
    Dependences all;
    for (const Dependences &own : carried) llvm::append_range(all, own);
    Answer answer = asArrayReduction(about(accesses, nest.root()), all);
    if (!answer || !*answer || (*answer)->arrayReductions.front().hasOtherAccesses) return false;
    band.parallelism.add(**answer);
    return true;
  }

  Context &context;
  const Nest &nest;
  llvm::ArrayRef<const Loop *> loops;
  const Options &options;
  std::map<const Expr *, Update> updates;
  Band band;
};

} // namespace

Chain chainOf(const Nest &nest) {
  Chain chain;
  for (const Loop *loop = &nest.root(); loop;) {
    if (!loop->counter || !loop->counter->variable || loop->mayStopEarly ||
        loop->range.mentions(isVarying))
      break;
    chain.push_back(loop);
    const Stmt &body = *loop->stmt->body;
    if (directlyNestedLoops(*loop->stmt).size() != 1) break;
    loop = nest.find(body.hasBraces ? *body.children.back() : body);
  }
  return chain;
}

std::optional<Band> bandOf(Context &context, const Nest &nest, llvm::ArrayRef<const Loop *> loops,
                           const Options &options) {
  return BandBuilder(context, nest, loops, options).build();
}

} // namespace pwadvise::patterns
