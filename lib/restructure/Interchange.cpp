#include "restructure/Change.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace pwadvise::restructure {
namespace {

using namespace analysis;
using patterns::Chain;

/// How many of the nest's accesses go from one element to the next as `loop` steps.
size_t localityOf(const Nest &nest, const Loop &loop) {
  size_t score = 0;
  for (const Access &access : nest.accesses) {
    auto follows = [&](const Step &step) { return step.index.mentions(*loop.index); };
    auto step = llvm::find_if(access.path, follows);
    if (step == access.path.end() ||
        std::any_of(step + 1, access.path.end(), [](const Step &rest) { return !rest.field; }))
      continue;
    Formula move = step->index.substitute(*loop.index, *loop.index + 1) - step->index;
    if (move == 1 || move == -1) score += access.isWrite ? 2 : 1;
  }
  return score;
}

/// Whether every dependence stays in one iteration of the loop at `level`. Such a loop can stand
/// anywhere among the others, and is parallel there.
bool isFree(const Subject &subject, const patterns::Band &band, size_t level) {
  Context &context = subject.context;
  Formula index = *band.axes[level].loop->index;
  for (size_t outer = 0; outer < level; ++outer)
    for (const Dependence &each : band.carried[outer])
      if (!context.solver.implies(
              each.meetIf && knownAbout(context, subject.nest(), each.meetIf),
              equal(index, context.symbols.twin(index, band.axes[outer].loop->depth))))
        return false;
  return band.carried[level].empty();
}

/// Whether the header of one names the counter of the other, so that they must keep their order.
bool areLinked(const Loop &a, const Loop &b) {
  auto names = [](const Loop &loop, const Loop &other) {
    bool isNamed = hasWord(loop.stmt->header.text(), other.counter->variable->identifier()) ||
                   loop.range.mentions(*other.index);
    for (const Expr *part :
         {withoutBraces(*loop.stmt->init).expr, loop.stmt->expr, loop.stmt->step})
      isNamed |= anyExpr(*part, [&](const Expr &each) {
        return each.variable && each.variable->name == other.counter->variable->name;
      });
    return isNamed;
  };
  return names(a, b) || names(b, a);
}

/// Moves the loop at `from` to `to`, unless it would pass one that it is linked with.
bool moveLoop(Chain &order, size_t from, size_t to) {
  const Loop *loop = order[from];
  for (size_t at = std::min(from, to); at <= std::max(from, to); ++at)
    if (at != from && areLinked(*order[at], *loop)) return false;
  order.erase(llvm::find(order, loop));
  order.insert(order.begin() + static_cast<ptrdiff_t>(to), loop);
  return true;
}

std::optional<Chain> betterOrder(const Subject &subject, const Chain &chain,
                                 const patterns::Band &band) {
  auto isLessLocal = [&](const Loop *a, const Loop *b) {
    return localityOf(subject.nest(), *a) < localityOf(subject.nest(), *b);
  };
  bool isDevice = offloads(subject.options.target);
  Chain order = chain;
  size_t free = 0;
  for (size_t level = 0; level < chain.size(); ++level) {
    // A core is quickest along memory.
    bool stays = level != free &&
                 (!subject.isLong(*chain[level]) || (!isDevice && level + 1 == chain.size() &&
                                                     isLessLocal(order[level - 1], order[level])));
    if (!stays && isFree(subject, band, level) && moveLoop(order, level, free)) ++free;
  }
  // One loop alone may be far narrower than the reduction that it would displace.
  if (free < (subject.verdict.parallelism.arrayReductions.empty() ? 1U : 2U)) return std::nullopt;
  if (isDevice) {
    llvm::ArrayRef outer = llvm::ArrayRef(order).take_front(free);
    const auto *best = llvm::max_element(outer, isLessLocal);
    if (isLessLocal(outer.back(), *best)) moveLoop(order, best - outer.begin(), free - 1);
  }
  return order == chain ? std::nullopt : std::optional(order);
}

std::string countersOf(const Chain &chain) {
  auto nameOf = [](const Loop *loop) { return loop->counter->variable->name; };
  return llvm::join(llvm::map_to_vector(chain, nameOf), ", ");
}

void print(emit::Printer &out, const std::vector<const Stmt *> &loops, const Chain &order) {
  for (const Loop *loop : order)
    out.openLike(*loop->stmt, loop == order.back() && loops.back()->body->hasBraces);
  out.copyComments(loops);
  out.copyBody(loops);
  for (size_t open = 0; open < order.size(); ++open) out.close();
}

} // namespace

std::optional<Change> interchangeOf(const Subject &subject) {
  const Nest &nest = subject.nest();
  Chain chain = subject.perfectChain();
  // A time loop stays outside, where a data region can go around it.
  bool isTime = llvm::none_of(nest.accesses,
                              [&](const Access &access) { return access.follows(nest.root()); });
  if (chain.size() < 2 || isTime) return std::nullopt;
  std::optional<patterns::Band> band =
      patterns::bandOf(subject.context, nest, chain, subject.options.patterns);
  if (!band || !band->parallelism.selections.empty() || !band->parallelism.scatters.empty())
    return std::nullopt;
  std::optional<Chain> order = betterOrder(subject, chain, *band);
  if (!order) return std::nullopt;

  Change change{.transforms = {"interchange"},
                .purpose =
                    "the loops over " + countersOf(chain) + " in the order " + countersOf(*order),
                .requirements = band->parallelism.requirements};
  for (const Loop *loop : chain) {
    change.loops.push_back(loop->stmt);
    // A header that moves outwards is evaluated even where it was not reached.
    change.requirements.push_back({preconditionOf(subject.context, nest, {loop->runs()})});
  }
  change.print = [loops = change.loops, order = *order](emit::Printer &out) {
    print(out, loops, order);
  };
  return change;
}

} // namespace pwadvise::restructure
