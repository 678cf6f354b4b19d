#include "analysis/Footprint.h"

#include "analysis/Arithmetic.h"
#include "analysis/Coverage.h"
#include "analysis/Extremes.h"
#include "analysis/Facts.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::analysis {
namespace {

constexpr int64_t Moderate = 1'000'000'000'000;
constexpr size_t LargestLength = 150; ///< In nodes. Nobody would commit a longer one.

/// From `first` to `last`, if `isUsed`.
struct Range {
  Formula isUsed = 0;
  Formula first;
  Formula last;
  Formula condition = 1;
};

class RangeFinder {
public:
  RangeFinder(Context &context, const Nest &nest, const Formula &assumed)
      : context(context), solver(context.solver), nest(nest), assumed(assumed) {}

  Formula given(const Formula &subject) {
    Formula known = assumed && knownAbout(context, nest, subject && assumed);
    return known && productsOf(known, subject);
  }

  std::optional<Range> rangeOf(const Formula &index, const Formula &domain) {
    if (index.mentions(isVarying)) return std::nullopt;
    std::optional<Formula> isUsed = solver.simplify(exists(isInner, domain), assumed);
    if (!isUsed) return std::nullopt;
    if (solver.isImpossible(*isUsed && given(*isUsed))) return Range();
    if (solver.implies(given(*isUsed), *isUsed)) isUsed = 1;
    // The facts stay out of this, or isl would put `1000` where the program says `n`.
    Formula where = assumed && exists(isInner, domain);
    std::optional<Extreme> first = leastOver(solver, index, domain, where);
    std::optional<Extreme> last = mostOver(solver, index, domain, where);
    if (!first || !last) return std::nullopt;
    return resolved(
        {*isUsed, first->value, last->value, !*isUsed || (first->condition && last->condition)});
  }

  Range join(const Range &a, const Range &b) {
    if (a.isUsed.isFalse() || b.isUsed.isFalse()) return a.isUsed.isFalse() ? b : a;
    auto pick = [&](const Formula &ofA, const Formula &ofB, const Formula &ofBoth) {
      return a.isUsed == b.isUsed ? ofBoth : select(a.isUsed, select(b.isUsed, ofBoth, ofA), ofB);
    };
    Range both = {a.isUsed || b.isUsed, 0, 0, a.condition && b.condition};
    if (contains(a, b)) return {a.isUsed, a.first, a.last, both.condition};
    if (contains(b, a)) return {b.isUsed, b.first, b.last, both.condition};
    if (solver.implies(a.isUsed, b.isUsed))
      both.isUsed = b.isUsed;
    else if (solver.implies(b.isUsed, a.isUsed))
      both.isUsed = a.isUsed;
    both.first = pick(a.first, b.first, minimum(a.first, b.first));
    both.last = pick(a.last, b.last, maximum(a.last, b.last));
    return resolved(both);
  }

  bool contains(const Range &outer, const Range &inner) {
    Formula claim =
        outer.isUsed && lessEqual(outer.first, inner.first) && lessEqual(inner.last, outer.last);
    return solver.implies(inner.isUsed && inner.condition && outer.condition && given(claim),
                          claim);
  }

  Range resolved(Range range) {
    Formula where = range.isUsed && range.condition &&
                    given(range.isUsed && equal(range.first, 0) && equal(range.last, 1));
    range.first = solver.resolve(range.first, where);
    range.last = solver.resolve(range.last, where);
    return range;
  }

private:
  Context &context;
  Solver &solver;
  const Nest &nest;
  Formula assumed;
};

bool isAddress(const Symbol &symbol) {
  return symbol.expr && symbol.expr->is(Expr::Kind::Convert) && symbol.type->isIntegral() &&
         (*symbol.expr)[0].type->isPointer();
}

/// Code that tests for overlap touches the same elements either way. Then `range`, which is that of
/// `accesses`, need not repeat the test.
Range withoutAddresses(RangeFinder &finder, const Range &range, llvm::ArrayRef<Access> accesses) {
  if (!(range.isUsed && less(range.first, range.last)).mentions(isAddress)) return range;
  Range either;
  for (const Access &access : accesses) {
    std::optional<Range> own =
        finder.rangeOf(access.path[0].index, exists(isAddress, foreseeablePartOf(access.domain)));
    if (!own) return range;
    either = finder.join(either, *own);
  }
  either.condition = either.condition && range.condition;
  return finder.contains(range, either) ? either : range;
}

/// A 64-bit value that the nest only compares with may be the largest of its type, to mean "no
/// limit", and arithmetic on that would overflow.
Formula hasNoSentinel(const Nest &nest, const Accesses &accesses, const Footprint &footprint) {
  Formula moderate = 1;
  for (const Symbol *symbol : (equal(footprint.first, 0) && equal(footprint.length, 0)).symbols()) {
    auto isBound = [&](const Loop &loop) {
      return loop.counter && loop.counter->test != Operator::And && loop.range.mentions(*symbol);
    };
    auto isOffset = [&](const Access *access) { return access->path[0].index.mentions(*symbol); };
    if (symbol->kind == Symbol::Kind::Entry && symbol->type->isIntegral() &&
        symbol->type->bytes >= 8 && !isAddress(*symbol) && llvm::none_of(nest.loops, isBound) &&
        llvm::none_of(accesses, isOffset))
      moderate = moderate && between(-Moderate, *symbol, Moderate);
  }
  return moderate;
}

Obstacle unbounded(const Access &access) {
  return {"unknown-range",
          "the range of " + quote(access.base.name()) +
              " that it touches cannot be computed before it starts",
          {{access.place->span,
            "the subscript of " + quote(spellingOf(*access.place)) + " has no known bounds"}}};
}

} // namespace

Formula foreseeablePartOf(const Formula &domain) {
  std::vector<Formula> parts = conjunctsOf(domain);
  std::erase_if(parts, [](const Formula &part) { return !isAffineIn(part, isInner); });
  // A test of data that nothing else speaks of may always pass, and would only burden the solver.
  std::map<const Symbol *, unsigned> uses;
  for (const Formula &part : parts)
    for (const Symbol *symbol : part.symbols()) ++uses[symbol];
  auto isTied = [&](const Symbol &symbol) {
    return !isVarying(symbol) || uses[&symbol] > 1 || symbol.bounds().symbols().size() > 1;
  };
  std::erase_if(parts, [&](const Formula &part) {
    return llvm::any_of(disjunctsOf(part), [&](auto &each) { return !each.mentions(isTied); });
  });
  return exists(isVarying, allOf(parts));
}

std::vector<Access> distinctAccesses(Solver &solver, const Accesses &accesses, size_t steps) {
  std::vector<Access> distinct;
  for (const Access *access : accesses) {
    auto same = llvm::find_if(distinct, [&](const Access &other) {
      return other.loop == access->loop && llvm::ArrayRef(other.path).take_front(steps) ==
                                               llvm::ArrayRef(access->path).take_front(steps);
    });
    if (same == distinct.end())
      distinct.push_back(*access);
    else if (solver.implies(same->domain, access->domain))
      same->domain = access->domain;
    else if (!solver.implies(access->domain, hasManyCases(same->domain)
                                                 ? foreseeablePartOf(same->domain)
                                                 : same->domain))
      same->domain = eitherOf(same->domain, access->domain);
  }
  for (Access &access : distinct)
    if (Formula wider = foreseeablePartOf(access.domain);
        wider != access.domain && solver.implies(wider, access.domain))
      access.domain = wider;
  return distinct;
}

std::string startOf(const Footprint &footprint) {
  const Base &base = footprint.base;
  const Variable *variable = base.variable();
  std::string name = variable ? variable->name : operandSpellingOf(*base.pointer->expr);
  bool isInElements = base.object && base.object->type->isArray() && !footprint.length.isTrue();
  return (footprint.isWhole && !isInElements) || (base.pointer && base.pointer->type->isReference)
             ? "&" + name
             : name;
}

Formula everyLoopRuns(Context &context, const Nest &nest) {
  Formula all = 1;
  for (const Loop &loop : nest.loops) {
    Formula ranges = 1;
    for (const Loop *outer = &loop; outer; outer = outer->parent) ranges = outer->range && ranges;
    Formula runs =
        context.solver.simplify(exists(isInner, foreseeablePartOf(ranges)), all).value_or(1);
    // A loop under a test may be meant never to run, and its bound may not be safe to read.
    bool isAlwaysReached = !loop.parent || loop.reached == loop.parent->domain();
    if (isAlwaysReached &&
        !context.solver.isImpossible(today(all && runs && knownAbout(context, nest, all && runs))))
      all = all && runs;
  }
  return context.solver.simplify(all, 1).value_or(all);
}

OrObstacle<Footprint> footprintOf(Context &context, const Nest &nest, const Accesses &accesses,
                                  const Formula &assumed) {
  const Base &base = accesses.front()->base;
  const Stmt &root = *nest.root().stmt;
  Footprint footprint{.base = base, .isWhole = base.object && !base.object->type->isArray()};
  footprint.isWritten = writes(accesses);
  if (footprint.isWhole) return footprint;
  for (const Access *access : accesses)
    if (base.isUnknown() || base.rows || access->path.empty()) return unbounded(*access);
  // There is always one object behind a reference, and behind `this`.
  if (base.pointer && llvm::all_of(accesses, [](const Access *access) {
        return access->path[0].index.isFalse();
      })) {
    footprint.isWhole = base.pointer->type->isReference;
    if (footprint.isWhole || (base.variable() && base.variable()->isThis())) return footprint;
  }
  if (const Assumption *extent = assumptionOn(root, Assumption::Kind::Extent, base.name());
      extent && llvm::any_of(accesses, [](const Access *access) {
        return access->path[0].index.mentions(isVarying) || access->domain.mentions(isVarying);
      })) {
    footprint.length = context.symbols.introduce(extent->value);
    footprint.assumption = extent;
    footprint.isLoose = true;
    return footprint;
  }

  std::optional<Formula> extent;
  if (base.object) extent = extentOf(context, root, *base.object, *base.object->type);
  RangeFinder finder(context, nest, assumed);
  Range certain, possible;
  const Access *uncertain = nullptr;
  std::vector<Access> distinct = distinctAccesses(context.solver, accesses, 1);
  for (const Access &access : distinct) {
    Formula domain = foreseeablePartOf(access.domain);
    std::optional<Range> range = finder.rangeOf(access.path[0].index, domain);
    if (!range && !extent) return unbounded(access);
    if (range && domain == access.domain) {
      certain = finder.join(certain, *range);
      if ((certain.last - certain.first).size() <= LargestLength) continue;
      if (!extent) return unbounded(access);
      certain = {1, 0, *extent - 1};
      continue;
    }
    bool mayLeave = extent && !(range && finder.contains({1, 0, *extent - 1}, *range));
    footprint.isClamped |= mayLeave;
    if (!range)
      range = Range{1, 0, *extent - 1};
    else if (mayLeave)
      range = finder.resolved({range->isUsed, maximum(range->first, 0),
                               minimum(range->last, *extent - 1), range->condition});
    possible = finder.join(possible, *range);
    uncertain =
        *llvm::find_if(accesses, [&](const Access *own) { return own->place == access.place; });
  }

  Range range = withoutAddresses(finder, finder.join(certain, possible), distinct);
  footprint.isLoose = !finder.contains(certain, possible);
  if (!extent && footprint.isLoose) {
    const Variable *pointer = base.object ? nullptr : base.variable();
    int64_t bytes = pointer ? static_cast<int64_t>(pointer->type->element->bytes) : 0;
    Formula where = range.isUsed && range.condition && assumed;
    if (bytes == 0 ||
        !context.solver.implies(where && finder.given(equal(range.first, 0)),
                                lessEqual(0, range.first)) ||
        !hasRoom(context, root, *pointer, (range.last + 1) * bytes, where))
      footprint.overreach = uncertain;
  }
  footprint.first = range.first;
  footprint.length = select(range.isUsed, range.last - range.first + 1, 0);
  if (footprint.length.size() > LargestLength) return unbounded(*accesses.front());
  for (const Formula &part :
       conjunctsOf(range.condition && hasNoSentinel(nest, accesses, footprint)))
    if (!context.solver.implies(finder.given(part), part))
      footprint.condition = footprint.condition && part;
  return footprint;
}

bool isDense(Context &context, const Footprint &footprint, const Accesses &accesses,
             const Formula &assumed) {
  std::list<Access> copies;
  Accesses asWrites;
  for (const Access *access : accesses) {
    copies.emplace_back(*access).isWrite = true;
    asWrites.push_back(&copies.back());
  }
  return footprint.isWhole || fills(context, asWrites, footprint.first, footprint.last(),
                                    assumed && footprint.condition);
}

bool isOverwritten(Context &context, const Nest &nest, const Footprint &footprint,
                   const Accesses &accesses, const Formula &assumed) {
  if (footprint.isWhole || !footprint.isWritten) return false;
  for (const Access *access : accesses)
    if (!access->isWrite && !context.solver.isImpossible(
                                assumed && exposureOf(context, nest.root(), *access, accesses)))
      return false;
  Formula given = assumed && footprint.condition;
  if (fills(context, accesses, footprint.first, footprint.last(), given)) return true;
  Formula subject = given;
  for (const Step &step : accesses.front()->path)
    subject = subject && equal(step.extent.value_or(0), 0);
  Formula known = knownAbout(context, nest, subject);
  return !known.isTrue() &&
         fills(context, accesses, footprint.first, footprint.last(), given && known);
}

} // namespace pwadvise::analysis
