#include "analysis/Coverage.h"

#include "analysis/Arithmetic.h"
#include "analysis/Extremes.h"
#include "analysis/Facts.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/STLExtras.h"

namespace pwadvise::analysis {
namespace {

/// The writes to one place in one loop, as one: `if (c) a[i] = 0; else a[i] = 1;` always writes.
std::vector<Access> mergedWrites(const Accesses &accesses, const Access *before = nullptr) {
  std::vector<Access> merged;
  for (const Access *access : accesses) {
    if (before && access >= before) break;
    if (!access->isWrite) continue;
    auto same = llvm::find_if(merged, [&](const Access &other) {
      return other.loop == access->loop && other.path == access->path;
    });
    if (same == merged.end())
      merged.push_back(*access);
    else if (!hasManyCases(same->domain))
      same->domain = eitherOf(same->domain, access->domain);
    else // To forget a write is safe, and the other branch of this one may come next.
      same->domain = access->domain;
  }
  return merged;
}

/// When `write` certainly stores to `element`, in some iteration of the loops from `depth` inwards
/// that meets `order`.
Formula certainlyWrites(Context &context, const Access &write, const std::vector<Step> &element,
                        unsigned depth, const Formula &order = 1) {
  auto differs = [](auto steps) { return areApart(std::get<0>(steps), std::get<1>(steps)); };
  if (write.path.size() > element.size() || llvm::any_of(llvm::zip(write.path, element), differs))
    return 0;
  auto isUnforeseen = [&](const Symbol &symbol) {
    return isVarying(symbol) && symbol.depth >= depth;
  };
  Formula certain = write.domain;
  if (certain.mentions(isUnforeseen)) {
    if (!isAffineIn(certain, isUnforeseen)) return 0;
    certain = !context.solver.simplify(exists(isUnforeseen, !certain), 1).value_or(1);
  }
  Formula hits = context.symbols.twin(certain, depth) && order;
  for (auto [written, wanted] : llvm::zip(write.path, element)) {
    if (written.index.mentions(isUnforeseen)) return 0;
    hits = hits && equal(context.symbols.twin(written.index, depth), wanted.index);
  }
  return exists([](const Symbol &symbol) { return symbol.isTwin; }, hits);
}

const Loop &commonLoopOf(const Access &a, const Access &b) {
  const Loop *common = a.loop;
  while (!common->contains(b.loop)) common = common->parent;
  return *common;
}

/// Any one element of a base, and the condition that it exists.
struct AnyElement {
  std::vector<Step> path;
  Formula exists = 1;

  void addDimension(Context &context, const Formula &first, const Formula &last) {
    Formula index = context.symbols.fresh(Symbol::Kind::Index, nullptr, 0);
    path.push_back({index});
    exists = exists && between(first, index, last);
  }

  /// Adds the dimensions of `model` that it does not have yet, as far as their extents are known.
  void addDimensionsOf(Context &context, llvm::ArrayRef<Step> model) {
    for (const Step &step : model) {
      if (!step.extent || step.mayBeLonger) return;
      addDimension(context, 0, *step.extent - 1);
    }
  }
};

/// `a[i * n + j]` fills its range if, taken as `a[i][j]`, it fills rows that are `n` long.
bool fillsRowByRow(Context &context, Access write, const Formula &first, const Formula &last,
                   const Formula &given) {
  Solver &solver = context.solver;
  if (write.path.size() != 1) return false;
  Formula rest = write.path[0].index, least, most, previousStride;
  Formula domain = exists(isVarying, write.domain);
  write.path.clear();
  AnyElement element;
  for (bool isLast = false; !isLast;) {
    std::vector<Formula> strides = stridesOf(rest);
    isLast = strides.empty();
    Formula stride = isLast ? 1 : strides.back();
    Formula digit = isLast ? rest : divide(rest, stride).quotient;
    std::optional<Formula> low = solver.least(digit, domain, given),
                           high = solver.least(-digit, domain, given);
    if (!low || !high || digit.isFalse()) return false;
    if (!write.path.empty() &&
        !solver.implies(given, equal((1 - *high - *low) * stride, previousStride)))
      return false;
    write.path.push_back({digit});
    element.addDimension(context, *low, -*high);
    least = least + *low * stride;
    most = most - *high * stride;
    rest = rest - digit * stride;
    previousStride = stride;
  }
  return solver.implies(given, equal(first, least) && equal(last, most)) &&
         solver.isImpossible(given && element.exists &&
                             !certainlyWrites(context, write, element.path, 0));
}

} // namespace

Formula eitherOf(const Formula &a, const Formula &b) {
  std::vector<Formula> common, ofA, ofB = conjunctsOf(b);
  for (const Formula &part : conjunctsOf(a))
    (std::erase(ofB, part) > 0 ? common : ofA).push_back(part);
  const Formula one = allOf(ofA), other = allOf(ofB);
  const bool isComplete = llvm::is_contained(disjunctsOf(one), !other);
  return allOf(common) && (isComplete ? 1 : one || other);
}

bool hasManyCases(const Formula &condition) {
  constexpr size_t MostCases = 64;
  return llvm::any_of(conjunctsOf(condition),
                      [](const Formula &part) { return disjunctsOf(part).size() >= MostCases; });
}

Formula exposureOf(Context &context, const Loop &loop, const Access &read,
                   const Accesses &accesses) {
  Formula covered = 0;
  for (const Access &write : mergedWrites(accesses, &read)) {
    if (write.path == read.path && write.domain == read.domain && write.loop == read.loop) return 0;
    covered =
        covered || certainlyWrites(context, write, read.path, commonLoopOf(write, read).depth + 1);
  }
  if (context.solver.isImpossible(read.domain && !covered)) return 0;

  // An earlier iteration of an inner loop may have written it.
  for (const Access &write : mergedWrites(accesses))
    for (const Loop *inner = &commonLoopOf(write, read); inner->depth > loop.depth;
         inner = inner->parent) {
      Formula lead = *inner->index - context.symbols.twin(*inner->index, inner->depth);
      covered = covered || certainlyWrites(context, write, read.path, inner->depth,
                                           less(0, inner->isAscending() ? lead : -lead));
    }
  return read.domain && !covered;
}

Formula incompletenessOf(Context &context, const Nest &nest, const Loop &loop,
                         const Accesses &accesses) {
  AnyElement element;
  const Variable &variable = *accesses.front()->base.object;
  for (const Type *type = variable.type; type->isArray(); type = type->element) {
    std::optional<Formula> extent = extentOf(context, *nest.root().stmt, variable, *type);
    if (!extent) return 1;
    element.addDimension(context, 0, *extent - 1);
  }
  Formula incomplete = loop.domain() && element.exists;
  for (const Access &write : mergedWrites(accesses))
    incomplete = incomplete && !certainlyWrites(context, write, element.path, loop.depth + 1);
  return incomplete;
}

Formula reachesEndsOfRows(Context &context, const Access &write) {
  Formula reaches = 1;
  for (const Step &step : llvm::drop_begin(write.path)) {
    std::optional<Formula> last =
        step.extent && !write.domain.mentions(isVarying) && !step.index.mentions(isVarying)
            ? context.solver.least(-step.index, write.domain, 1)
            : std::nullopt;
    if (last) reaches = reaches && equal(1 - *last, *step.extent);
  }
  return reaches;
}

bool fills(Context &context, const Accesses &accesses, const Formula &first, const Formula &last,
           const Formula &given) {
  std::vector<Access> writes = mergedWrites(accesses);
  // Each leaves holes for isl to track, in numbers so large that its budget does not limit the
  // time.
  constexpr int MostStridedWrites = 27;
  auto isStrided = [](const Access &write) {
    return !write.path.empty() && llvm::any_of(write.path[0].index.terms(), [](const auto &term) {
      return !term.factors.empty() && abs(term.coefficient) > 1;
    });
  };
  if (llvm::count_if(writes, isStrided) > MostStridedWrites) return false;
  if (writes.empty() || writes.front().path.empty() || writes.front().path[0].field) return false;
  AnyElement element;
  element.addDimension(context, first, last);
  element.addDimensionsOf(context, llvm::ArrayRef(writes.front().path).drop_front());
  Formula missed = given && element.exists;
  for (const Access &write : writes) {
    if (write.path.empty() || stridesOf(write.path[0].index).empty())
      missed = missed && !certainlyWrites(context, write, element.path, 0);
    else if (fillsRowByRow(context, write, first, last, given))
      return true;
  }
  return context.solver.isImpossible(missed);
}

} // namespace pwadvise::analysis
