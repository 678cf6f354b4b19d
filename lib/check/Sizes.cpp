#include "check/Sizes.h"

#include "analysis/Arithmetic.h"
#include "analysis/Extremes.h"
#include "analysis/FormulaText.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::check {

using namespace analysis;

namespace {

/// In nodes. Beyond it isl would take seconds to find the ends of a subscript.
constexpr size_t LargestDomain = 160;
constexpr size_t LargestAssumption = 60;

/// Whether neither data nor arithmetic that isl cannot follow bears on the values of `index`.
bool isForeseeable(const Formula &index, const Formula &domain) {
  auto isUsed = [&](const Symbol &symbol) { return isInner(symbol) && index.mentions(symbol); };
  return !index.mentions(isVarying) && foreseeablePartOf(domain).size() <= LargestDomain &&
         llvm::none_of(conjunctsOf(domain), [&](const Formula &part) {
           return part.mentions(isUsed) && (part.mentions(isVarying) || !isAffineIn(part, isInner));
         });
}

} // namespace

Formula Sizes::given(const Formula &subject) {
  Formula all = 1;
  for (int round = 0; round < 2; ++round)
    for (const Formula &part : assumed)
      if (part.mentions([&](const Symbol &each) {
            return subject.mentions(each) || (round > 0 && all.mentions(each));
          }))
        all = all && part;
  return all && today(knownAbout(context, nest, subject && all));
}

bool Sizes::isPossible(const Formula &condition) {
  Formula now = today(condition);
  if (now.constant()) return !now.isFalse();
  return !context.solver.isImpossible(expandEqualities(now && given(now)));
}

bool Sizes::assume(const Formula &condition) {
  if (!isPossible(condition)) return false;
  Formula outer = today(condition);
  if (outer.mentions(isInner))
    outer = context.solver.simplify(exists(isInner, foreseeablePartOf(outer)), 1).value_or(1);
  for (const Formula &part : conjunctsOf(outer))
    if (part.size() <= LargestAssumption && !llvm::is_contained(assumed, part))
      assumed.push_back(part);
  return true;
}

void Sizes::assumeLong(const Loop *loop, int64_t times,
                       llvm::function_ref<Formula(const Formula &)> view) {
  for (; loop; loop = loop->parent) {
    if (!loop->counter || loop->isStretch) continue;
    Formula around = 1;
    for (const Loop *outer = loop->parent; outer; outer = outer->parent)
      if ((around && loop->range).mentions(*outer->index)) around = around && outer->range;
    for (int64_t wanted = times; wanted > 1; wanted /= 2) {
      Formula isLong = around && loop->runs(wanted);
      if (assume(view ? view(isLong) : isLong)) break;
    }
  }
}

std::optional<int64_t> Sizes::numberOf(const Formula &value) {
  Formula now = today(value);
  std::optional<Integer> fixed = now.constant();
  if (!fixed) fixed = context.solver.fixedValue(now, given(equal(now, 0)));
  return fixed && abs(*fixed) < INT64_MAX / 4 ? std::optional(static_cast<int64_t>(*fixed))
                                              : std::nullopt;
}

Box Sizes::boxOf(llvm::ArrayRef<Step> path, const Formula &domain) {
  Box box;
  for (const Step &step : path) {
    auto [known, isNew] =
        sides.try_emplace({step.index, step.index.mentions(isInner) ? domain : 1});
    Side &side = known->second;
    if (isNew && !step.index.mentions(isInner)) {
      side.first = side.last = step.index;
    } else if (isNew && isForeseeable(step.index, domain)) {
      Formula seen = foreseeablePartOf(domain), where = exists(isInner, seen);
      if (auto least = leastOver(context.solver, step.index, seen, where))
        side.first = least->value;
      if (auto most = mostOver(context.solver, step.index, seen, where)) side.last = most->value;
      if (!side.first || !side.last) side = {};
    }
    box.push_back({step.field, side.first, side.last, step.extent});
  }
  return box;
}

bool Sizes::isLess(const std::optional<Formula> &a, const std::optional<Formula> &b) {
  return a && b && isCertain(less(*a, *b));
}

bool Sizes::areApart(const Box &a, const Box &b) {
  return llvm::any_of(llvm::zip(a, b), [&](auto both) {
    auto &[one, other] = both;
    return one.field != other.field || isLess(one.last, other.first) ||
           isLess(other.last, one.first);
  });
}

bool Sizes::meet(const Box &a, const Box &b) {
  auto reaches = [&](const Side &from, const Side &to) {
    if (!from.first || !to.last) return !from.first && !to.last;
    return isCertain(lessEqual(*from.first, *to.last));
  };
  return llvm::all_of(llvm::zip(a, b), [&](auto both) {
    auto &[one, other] = both;
    return one.field == other.field && reaches(one, other) && reaches(other, one);
  });
}

std::optional<size_t> Sizes::excessOf(const Box &inner, const Box &outer) {
  for (auto [at, own, limit] : llvm::enumerate(llvm::ArrayRef(inner).take_front(outer.size()),
                                               llvm::ArrayRef(outer).take_front(inner.size())))
    if (isLess(own.first, limit.first) || isLess(limit.last, own.last)) return at;
  return std::nullopt;
}

std::vector<Box> Sizes::without(const Box &box, const Box &taken) {
  if (areApart(box, taken)) return {box};
  std::vector<Box> rest;
  for (auto [at, cut] : llvm::enumerate(taken)) {
    if (cut.field && at >= box.size()) break;
    if (cut.field) continue;
    Box whole = box;
    if (at >= whole.size() && !cut.extent) break;
    // The sides that `box` leaves out are whole.
    for (size_t side = whole.size(); side <= at; ++side)
      whole.push_back({nullptr, 0, *taken[side].extent - 1, taken[side].extent});
    if (isLess(whole[at].first, cut.first)) rest.emplace_back(whole)[at].last = *cut.first - 1;
    if (isLess(cut.last, whole[at].last)) rest.emplace_back(whole)[at].first = *cut.last + 1;
  }
  return rest;
}

Box Sizes::within(Box box, const Box &limits) {
  for (auto [own, limit] : llvm::zip(box, limits)) {
    if (isLess(own.first, limit.first)) own.first = limit.first;
    if (isLess(limit.last, own.last)) own.last = limit.last;
  }
  return box;
}

bool Sizes::areSame(const Box &a, const Box &b) {
  auto areEqual = [&](const std::optional<Formula> &one, const std::optional<Formula> &other) {
    return one && other && isCertain(equal(*one, *other));
  };
  return a.size() == b.size() && llvm::all_of(llvm::zip(a, b), [&](auto both) {
           auto &[one, other] = both;
           return one.field == other.field && areEqual(one.first, other.first) &&
                  areEqual(one.last, other.last);
         });
}

bool hasNames(const Formula &formula) {
  return !formula.mentions(
      [](const Symbol &symbol) { return isVarying(symbol) || (!symbol.variable && !symbol.expr); });
}

std::optional<std::string> textOf(const Side &side) {
  if (!side.first || !side.last || !hasNames(*side.first) || !hasNames(*side.last))
    return std::nullopt;
  return plainTextOf(*side.first) + " to " + plainTextOf(*side.last);
}

} // namespace pwadvise::check
