#include "analysis/Dependence.h"

#include "analysis/Extremes.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::analysis {
namespace {

constexpr size_t MostDependences = 2000;

/// When `a` and `b` overlap, should both happen, with each subscript of `b` seen through `view`.
Formula overlap(const Access &a, const Access &b,
                llvm::function_ref<Formula(const Formula &)> view) {
  Formula meet = 1;
  for (auto [one, other] : llvm::zip(a.path, b.path)) {
    if (one.field && one.field->sharesStorage && other.field && other.field->sharesStorage) break;
    if (areApart(one, other)) return 0;
    meet = meet && mayBeZero(one.index - view(other.index));
  }
  return meet;
}

/// The same, with `b` in the twin iteration of `loop`.
Formula overlap(Context &context, const Loop &loop, const Access &a, const Access &b) {
  return overlap(a, b,
                 [&](const Formula &index) { return context.symbols.twin(index, loop.depth); });
}

/// How far the twin iteration is ahead, in units of the counter.
Formula leadOfTwin(Context &context, const Loop &loop) {
  return (context.symbols.twin(*loop.index, loop.depth) - *loop.index) *
         (loop.isAscending() ? 1 : -1);
}

/// A `size_t` that is added to a subscript may be a negative number in disguise.
bool mayBeDisguised(const Symbol &offset) {
  return offset.kind == Symbol::Kind::Entry && offset.type && offset.type->isUnsigned() &&
         offset.type->bytes >= 8;
}

Formula hasNoDisguisedOffset(const Dependence &dependence) {
  Formula honest = 1;
  for (auto [one, other] : llvm::zip(dependence.earlier->path, dependence.later->path))
    for (Formula gap = one.index - other.index; const Formula::Term &term : gap.terms()) {
      const Symbol *offset = term.monomial().symbol();
      if (offset && mayBeDisguised(*offset) && !dependence.earlier->domain.mentions(*offset))
        honest = honest && lessEqual(*offset, INT64_MAX);
    }
  return honest;
}

/// A path, as one of a few forms and the numbers that are added to its subscripts. Whether two
/// paths meet depends only on their forms, and on the difference of their shifts.
struct Shape {
  unsigned form;
  int64_t shift; ///< With a digit for each subscript.
};

std::vector<Shape> shapesOf(const Accesses &accesses) {
  using Form = std::vector<std::tuple<Formula, const Field *, std::optional<Formula>>>;
  constexpr size_t MostDigits = 3;
  constexpr int64_t Radix = 1 << 20; // A difference of two digits must not carry.
  std::map<Form, unsigned> forms;
  std::vector<Shape> shapes;
  for (const Access *access : accesses) {
    bool isSplit = llvm::none_of(
        access->path, [](const Step &step) { return step.index.mentions(mayBeDisguised); });
    Form form;
    int64_t shift = 0;
    for (const Step &step : access->path) {
      Integer digit = step.index.constantTerm();
      if (!isSplit || form.size() >= MostDigits || abs(digit) >= Radix / 4) digit = 0;
      if (form.size() < MostDigits) shift = shift * Radix + static_cast<int64_t>(digit);
      form.emplace_back(step.index - digit, step.field, step.extent);
    }
    shapes.push_back({forms.try_emplace(std::move(form), forms.size()).first->second, shift});
  }
  return shapes;
}

} // namespace

bool Access::isUnforeseeable(size_t steps) const {
  return llvm::any_of(llvm::ArrayRef(path).take_front(steps), [&](const Step &step) {
    for (const Loop *outer = loop; outer; outer = outer->parent)
      if (outer->counter && outer->counter->first.mentions(isVarying) &&
          step.index.mentions(*outer->index))
        return true;
    auto isIndex = [](const Symbol &symbol) { return symbol.kind == Symbol::Kind::Index; };
    return step.index.mentions(isVarying) ||
           (stridesOf(step.index).empty() && !isAffineIn(step.index, isIndex));
  });
}

bool Dependence::isUnforeseeable() const {
  return earlier->base.isUnknown() || earlier->isUnforeseeable() || later->isUnforeseeable();
}

bool writes(const Accesses &accesses) {
  return llvm::any_of(accesses, [](const Access *access) { return access->isWrite; });
}

std::vector<std::pair<Base, Accesses>> sharedAccessesIn(const Nest &nest, const Loop &loop) {
  std::vector<std::pair<Base, Accesses>> groups;
  std::map<Base, size_t> positions;
  for (const Access &access : nest.accesses) {
    if (!loop.contains(access.loop) || access.base.depth >= loop.depth) continue;
    auto [position, isNew] = positions.try_emplace(access.base, groups.size());
    if (isNew) groups.emplace_back(access.base, Accesses());
    groups[position->second].second.push_back(&access);
  }
  return groups;
}

std::vector<Dependence> dependencesAcross(Context &context, const Nest &nest, const Loop &loop,
                                          const Accesses &accesses, bool areWrites) {
  std::vector<Dependence> found;
  std::map<Formula, bool> answers;
  auto isPossible = [&](const Formula &risk) {
    auto [known, isNew] = answers.try_emplace(risk);
    if (isNew)
      known->second = !context.solver.isImpossible(risk && knownAbout(context, nest, risk));
    return known->second;
  };
  Formula isLater = less(0, leadOfTwin(context, loop)) && loop.range &&
                    context.symbols.twin(loop.range, loop.depth);
  auto whenMet = [&](const Access &earlier, const Access &later) -> Formula {
    // A pointer that changes with the iterations says nothing about where its elements are.
    bool isAnywhere = earlier.base.pointer && earlier.base.pointer->depth >= loop.depth;
    Formula meet = (isAnywhere ? 1 : overlap(context, loop, earlier, later)) && isLater;
    // The subscripts alone settle most pairs, however tangled the tests around them.
    bool isSettled =
        meet.isFalse() || (hasNoDisguisedOffset({&earlier, &later}).isTrue() && !isPossible(meet));
    return isSettled ? 0 : meet;
  };
  // Long bodies repeat a few forms many times, so each distance between two is looked at once.
  std::vector<Shape> shapes = shapesOf(accesses);
  llvm::DenseMap<std::tuple<unsigned, unsigned, int64_t>, Formula> meetings;
  std::set<std::tuple<unsigned, int64_t, bool>> meetingNone;
  for (auto [earlier, from] : llvm::zip(accesses, shapes)) {
    std::tuple kind(from.form, from.shift, earlier->isWrite);
    if (found.size() <= MostDependences && meetingNone.contains(kind)) continue;
    bool meetsAny = false;
    for (auto [later, to] : llvm::zip(accesses, shapes)) {
      if (!earlier->isWrite && !later->isWrite && !areWrites) continue;
      if (found.size() > MostDependences) return {{earlier, later, 1, /*standsForMany=*/true}};
      auto [meeting, isNew] = meetings.try_emplace({from.form, to.form, to.shift - from.shift});
      Formula &meet = meeting->second;
      if (isNew) meet = whenMet(*earlier, *later);
      if (meet.isFalse()) continue;
      meetsAny = true;
      Dependence dependence{earlier, later,
                            earlier->domain && context.symbols.twin(later->domain, loop.depth) &&
                                meet};
      if (!hasNoDisguisedOffset(dependence).isTrue() || isPossible(dependence.meetIf))
        found.push_back(dependence);
    }
    if (!meetsAny) meetingNone.insert(kind);
  }
  return found;
}

Formula independenceOf(Context &context, const Nest &nest, const Dependence &dependence) {
  Formula bothRun = 1;
  for (const Access *access : {dependence.earlier, dependence.later})
    bothRun = bothRun && context.solver.simplify(exists(isInner, access->domain), 1).value_or(1);
  return conditionAgainst(context, nest, dependence.meetIf, bothRun) &&
         hasNoDisguisedOffset(dependence);
}

Formula keepWithinRows(Context &context, const Nest &nest, const Loop &loop,
                       Dependence &dependence) {
  Formula inRows = 1;
  for (auto [one, other] : llvm::zip(dependence.earlier->path, dependence.later->path)) {
    if (one.field && one.field->sharesStorage) break;
    if (Formula gap = one.index - context.symbols.twin(other.index, loop.depth);
        !stridesOf(gap).empty())
      inRows = inRows && isZeroByRows(gap);
  }
  Formula across = dependence.meetIf && !inRows;
  Formula condition =
      context.solver.isImpossible(across && knownAbout(context, nest, across))
          ? 1
          : independenceOf(context, nest, {dependence.earlier, dependence.later, across});
  if (condition.isFalse()) condition = 1, inRows = 1;
  dependence.meetIf = dependence.meetIf && inRows;
  return condition && hasNoDisguisedOffset(dependence);
}

std::optional<Formula> distanceOf(Context &context, const Nest &nest, const Loop &loop,
                                  const Dependence &dependence) {
  if (!loop.counter || dependence.isUnforeseeable()) return std::nullopt;
  Formula known = knownAbout(context, nest, dependence.meetIf);
  Formula possible = exists(isInner, dependence.meetIf);
  std::optional<Formula> nearest =
      context.solver.least(leadOfTwin(context, loop), dependence.meetIf, possible);
  if (!nearest) return std::nullopt;
  Formula lead = context.solver.resolve(today(*nearest), today(known && possible));
  if (auto fixed = context.solver.fixedValue(lead, today(known && possible))) lead = *fixed;
  return lead.constant() || lead.symbol() ? std::optional(quotient(lead, abs(loop.counter->step)))
                                          : std::nullopt;
}

Formula meetInOneIteration(const Access &a, const Access &b) {
  return a.domain && b.domain && overlap(a, b, [](const Formula &index) { return index; });
}

Formula meetInAnyOrder(Context &context, const Loop &loop, const Access &access,
                       const Formula &domain, const Access &other) {
  return domain && context.symbols.twin(other.domain, loop.depth) &&
         overlap(context, loop, access, other) && !equal(leadOfTwin(context, loop), 0);
}

} // namespace pwadvise::analysis
