#include "analysis/FormulaText.h"
#include "plan/Tuner.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"

namespace pwadvise::plan {
namespace {

using namespace analysis;
using patterns::Chain;
using patterns::Parallelism;
using patterns::Scoped;
using Sharing = Scoped::Sharing;

/// A block has at least this many points along a loop.
constexpr int64_t SmallestBlock = 4;

bool sharesAlike(const Parallelism &root, const Parallelism &inner, const Loop &loop) {
  auto isSameInRoot = [&](const Scoped &own) {
    const Scoped *outer = root.find(*own.variable);
    return outer && (outer->sharing == own.sharing ||
                     (outer->sharing == Sharing::Private && own.sharing == Sharing::LastPrivate));
  };
  // A last value must come whole from the last iteration of the innermost loop.
  auto isLastInInner = [&](const Scoped &outer) {
    for (const Loop *around = &loop; around; around = around->parent)
      if (around->counter->variable == outer.variable) return true;
    return outer.sharing != Sharing::LastPrivate || inner.find(*outer.variable);
  };
  auto isReducedInRoot = [&](const patterns::ArrayReduction &own) {
    return llvm::all_of(own.updates, [&](const patterns::Update &update) {
      return llvm::any_of(root.arrayReductions, [&](const patterns::ArrayReduction &outer) {
        return llvm::any_of(outer.updates,
                            [&](auto &known) { return known.statement == update.statement; });
      });
    });
  };
  auto isStoredInRoot = [&](const patterns::SameStores &own) {
    return llvm::any_of(root.sameStores, [&](const patterns::SameStores &outer) {
      return outer.statements == own.statements;
    });
  };
  return llvm::all_of(inner.sameStores, isStoredInRoot) &&
         llvm::all_of(inner.scoped, isSameInRoot) && llvm::all_of(root.scoped, isLastInInner) &&
         llvm::all_of(inner.arrayReductions, isReducedInRoot);
}

std::vector<Nested> nestedIn(const Draft &draft) {
  const Nest &nest = draft.nest();
  std::vector<Nested> band = {{&nest.root(), draft.verdict.parallelism}};
  if (draft.kernel.shape.isChanged()) return band;
  while (const Loop *inner = nest.find(withoutBraces(*band.back().loop->stmt->body))) {
    OrObstacle<Parallelism> own = parallelismOf(draft.context, nest, *inner, draft.options);
    if (!own || checkHeader(*inner, draft.kernel.target) ||
        !sharesAlike(band.front().parallelism, *own, *inner) || !isGuarded(draft, *own))
      break;
    band.push_back({inner, *own});
  }
  return band;
}

/// GCC counts a collapsed OpenACC nest in the type of its widest counter, and does not notice
/// when that overflows.
bool fitsCounters(const Draft &draft, llvm::ArrayRef<Nested> band) {
  Chain loops;
  for (const Nested &nested : band) {
    uint64_t bytes = nested.loop->counter->variable->type->bytes;
    if (bytes != 4) return bytes == 8;
    loops.push_back(nested.loop);
  }
  return fitsInt(draft, loops);
}

/// How many loops of the band one directive should cover.
size_t collapsibleIn(const Draft &draft, llvm::ArrayRef<Nested> band) {
  size_t count = 1;
  while (count < band.size() && isRectangular(*band[count].loop)) ++count;
  if (draft.kernel.target == Target::Cuda) {
    Chain loops;
    for (const Nested &nested : band.take_front(count)) loops.push_back(nested.loop);
    while (count > 1 && !canBeMapped(draft, llvm::ArrayRef(loops).take_front(count))) --count;
  }
  if (isOpenAcc(draft.kernel.target))
    while (count > 1 && !fitsCounters(draft, band.take_front(count))) --count;
  // A host thread does best with the innermost loop to itself, where it can use vectors.
  bool hasInnermost = directlyNestedLoops(*band[count - 1].loop->stmt).empty();
  if (draft.kernel.target == Target::Omp && count > 1 && hasInnermost &&
      !isShorterThan(draft.context, draft.nest(), *band.front().loop, patterns::FewIterations))
    --count;
  return count;
}

/// Whether `loop` goes through the points of a block that `blocks`, or a loop around that, picks:
/// `for (i = ii; i < min(ii + 32, n); i++)`.
bool isInBlock(const Draft &draft, const Loop &loop, const Loop &blocks) {
  if (!loop.counter || isShorterThan(draft.context, draft.nest(), loop, SmallestBlock))
    return false;
  for (const Loop *outer = &blocks; outer; outer = outer->parent) {
    const Formula &first = loop.counter->first;
    Formula move = first.substitute(*outer->index, *outer->index + outer->counter->step) - first;
    if (!move.mentions(isInner) && !move.isFalse() &&
        !draft.isKnown(between(1 - SmallestBlock, move, SmallestBlock - 1)))
      return true;
  }
  return false;
}

/// The edit that makes one bound of `i < ii + 32 && i < n`, for a directive's sake.
std::optional<Edit> joiningOfBounds(const Loop &loop) {
  const Counter &counter = *loop.counter;
  bool isNameable = !counter.bound.mentions([&](const Symbol &symbol) {
    return !isConstant(symbol) &&
           !(symbol.variable && mentions(*loop.stmt, *symbol.variable) && symbol.type->isSigned);
  });
  if (counter.test != Operator::And || !isNameable || !loop.isAscending() ||
      !loop.stmt->expr->span.exact || !loop.stmt->hasPlainHeader || !startsCounter(loop) ||
      checkPlace(*loop.stmt) || !counter.variable->type->isSigned)
    return std::nullopt;
  Formula end = counter.bound + 1;
  if (const Atom *least = counter.bound.atom(); least && least->kind == Atom::Kind::Min)
    end = minimum(least->operands[0] + 1, least->operands[1] + 1);
  return Edit{loop.stmt->expr->span,
              counter.variable->name + " < " + operandTextOf(end, Width::Int)};
}

/// The loops over the points of a block, which may lie behind declarations and sequential loops.
std::vector<Nested> pointsOf(const Draft &draft, const Loop &blocks) {
  const Nest &nest = draft.nest();
  std::vector<Nested> points;
  for (const Loop *outer = &blocks; directlyNestedLoops(*outer->stmt).size() == 1;) {
    const Loop *loop = nest.find(*directlyNestedLoops(*outer->stmt).front());
    if (!loop || loop->parent != outer) break;
    OrObstacle<Parallelism> own = parallelismOf(draft.context, nest, *loop, draft.options);
    auto isLikeRoot = [&](const Scoped &scoped) {
      const Scoped *root = draft.verdict.parallelism.find(*scoped.variable);
      return scoped.sharing == Sharing::Private ||
             (scoped.sharing == Sharing::Reduction && root && root->sharing == scoped.sharing);
    };
    bool isSpread = own && isInBlock(draft, *loop, blocks) && isGuarded(draft, *own) &&
                    (!checkHeader(*loop, draft.kernel.target) || joiningOfBounds(*loop)) &&
                    llvm::all_of(own->scoped, isLikeRoot) && own->arrayReductions.empty() &&
                    own->sameStores.empty() && own->scatters.empty();
    // Loops are collapsed only if each is sure to run.
    bool joins =
        points.empty() || (&withoutBraces(*outer->stmt->body) == loop->stmt &&
                           isRectangular(*loop, points.front().loop->parent) &&
                           llvm::all_of(std::array{outer, loop}, [&](const Loop *each) {
                             return draft.isKnown(!points.front().loop->reached || each->runs());
                           }));
    if (!points.empty() && (!isSpread || !joins)) break;
    if (isSpread) points.push_back({loop, *own});
    outer = loop;
  }
  return points;
}

/// Adds a level for the threads of each team, over `loops`, if nothing else shares a variable.
void addThreadLevel(Draft &draft, llvm::ArrayRef<Nested> loops) {
  const Parallelism &root = draft.verdict.parallelism;
  auto isUnfit = [&](const Nested &nested) {
    return isMiscounted(*nested.loop, draft.kernel.target);
  };
  if (loops.empty() || root.has(Sharing::LastPrivate) || !draft.kernel.atomicUpdates.empty() ||
      !root.sameStores.empty() || !draft.nest().failures.empty() ||
      root.has(Sharing::FirstPrivate) || !root.arrayReductions.empty() ||
      llvm::any_of(loops, isUnfit))
    return;
  Level threads{loops.front().loop->stmt, static_cast<unsigned>(loops.size())};
  for (const Scoped &own : loops.front().parallelism.scoped) {
    const Scoped *outer = root.find(*own.variable);
    threads.scoped.push_back(outer ? *outer : own);
  }
  for (const Nested &nested : loops) {
    draft.kernel.parallelLoops.push_back(nested.loop->stmt);
    if (std::optional<Edit> edit = joiningOfBounds(*nested.loop)) {
      draft.kernel.replacements.push_back(*edit);
      draft.drop(*nested.loop->stmt->expr);
    }
  }
  draft.kernel.levels.push_back(std::move(threads));
}

} // namespace

std::optional<Obstacle> chooseLevels(Draft &draft) {
  Kernel &kernel = draft.kernel;
  const Parallelism &root = draft.verdict.parallelism;
  bool hasLastValues = llvm::any_of(kernel.levels.front().scoped, [](const Scoped &each) {
    return each.sharing == Sharing::LastPrivate;
  });
  if (root.has(Sharing::FirstPrivate) && isOpenAcc(kernel.target))
    return Obstacle{"device-support",
                    "OpenACC cannot give each thread an initialised copy of an array"};
  if (kernel.shape.turn || !draft.nest().root().counter->variable) {
    kernel.parallelLoops = {draft.verdict.loop};
    if (hasLastValues) draft.require(draft.nest().root().runs());
    return std::nullopt;
  }

  std::vector<Nested> band = nestedIn(draft);
  size_t collapsed = kernel.levels.front().collapsed = collapsibleIn(draft, band);

  Formula reached = 1;
  for (const Nested &nested : llvm::ArrayRef(band).take_front(collapsed)) {
    const Loop &loop = *nested.loop;
    kernel.parallelLoops.push_back(loop.stmt);
    // A collapsed header is evaluated even where the loops around it have no iterations.
    if (!preconditionOf(draft.context, draft.nest(), {loop.runs()}).isTrue())
      draft.require(reached);
    reached = reached && loop.runs();
    draft.require(isCountable(loop, kernel.target));
    // Compilers cut a wide bound down to the counter's type, leave no last value after an empty
    // loop, and, for OpenACC, multiply two negative counts into a positive one.
    bool isMultiplied = collapsed > 1 && isOpenAcc(kernel.target) && !today(loop.runs()).isTrue();
    if (loop.counter->hasWiderBound || hasLastValues || isMultiplied) draft.require(loop.runs());
  }
  if (!offloads(kernel.target) || kernel.target == Target::Cuda || kernel.shape.isChanged())
    return std::nullopt;
  std::vector<Nested> threads = pointsOf(draft, *band[collapsed - 1].loop);
  if (threads.empty() && band.size() > collapsed) threads = {band.back()};
  addThreadLevel(draft, threads);
  return std::nullopt;
}

} // namespace pwadvise::plan
