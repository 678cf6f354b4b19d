#include "analysis/Survey.h"

#include "llvm/ADT/STLExtras.h"

namespace pwadvise::analysis {
namespace {

Footprint footprintFor(const Survey::Range &range, const Accesses &accesses) {
  return {.base = range.base,
          .first = *range.first,
          .length = Formula(*range.end) - *range.first,
          .isWritten = writes(accesses)};
}

/// Extends the slice by `step`, or leaves it as it was.
bool attempt(Context &context, const Nest &nest, Slice &slice,
             llvm::function_ref<bool(Slicer &)> step) {
  Slice extended = slice;
  Slicer slicer(context, nest, extended);
  if (!step(slicer)) return false;
  slice = std::move(extended);
  return true;
}

/// The dry run stops where the nest would fail, if the subscripts from there on may be wild.
bool stopAtFailures(Context &context, const Nest &nest, const Accesses &accesses, Survey &survey) {
  auto isComputed = [&](const Access *access) {
    return access->path[0].index.mentions(
        [&](const Symbol &symbol) { return isVarying(symbol) && !nest.loads.contains(&symbol); });
  };
  return llvm::all_of(nest.failures, [&](const Failure &failure) {
    return failure.isExcluded || (!failure.guardsIndices && llvm::none_of(accesses, isComputed)) ||
           lookFor(context, nest, failure, survey);
  });
}

bool probeAll(Context &context, const Nest &nest, const Accesses &accesses, Survey &survey,
              const std::string &opening, bool mayTrace) {
  // Each is compared with all before it, and gets a line in the user's program.
  constexpr size_t MostProbed = 1000;
  if (accesses.size() > MostProbed) return false;
  auto trace = [&](Slicer &slicer, const Access &access) {
    std::optional<Trace> own = traceOf(context, nest, slicer, survey.names, access, opening);
    if (own && !llvm::is_contained(survey.traces, *own)) survey.traces.push_back(*own);
    return own.has_value();
  };
  auto isCovered = [&](const Access *access) {
    return std::any_of(accesses.begin(), llvm::find(accesses, access), [&](const Access *earlier) {
      return earlier->loop == access->loop && earlier->path[0] == access->path[0] &&
             context.solver.implies(access->domain, earlier->domain);
    });
  };
  return llvm::all_of(
             accesses,
             [&](const Access *access) {
               return isCovered(access) ||
                      attempt(context, nest, survey.slice,
                              [&](Slicer &slicer) { return slicer.probe(*access, opening); }) ||
                      (mayTrace && attempt(context, nest, survey.slice,
                                           [&](Slicer &slicer) { return trace(slicer, *access); }));
             }) &&
         stopAtFailures(context, nest, accesses, survey);
}

} // namespace

bool Survey::measures(const Base &base) const {
  return llvm::any_of(ranges, [&](const Range &range) { return range.base == base; });
}

std::string Survey::nameFor(const Nest &nest, const std::string &stem) {
  return takenNames.emplace_back(unusedName(*nest.root().stmt->span.file, stem, takenNames));
}

OrObstacle<Footprint> measure(Context &context, const Nest &nest, const Accesses &accesses,
                              const Formula &assumed, Survey &survey, bool mayOverreach) {
  const Base &base = accesses.front()->base;
  for (const Survey::Range &range : survey.ranges)
    if (range.base == base) return footprintFor(range, accesses);
  OrObstacle<Footprint> footprint = footprintOf(context, nest, accesses, assumed);
  if (base.isUnknown() || (footprint && (mayOverreach || !footprint->overreach)) ||
      llvm::any_of(accesses, [](const Access *access) { return access->path.empty(); }))
    return footprint;

  Survey extended = survey;
  auto variable = [&](const char *suffix) {
    return &context.symbols.introduce(extended.nameFor(nest, base.name() + suffix));
  };
  Survey::Range range =
      extended.ranges.emplace_back(Survey::Range{base, variable("_first"), variable("_end")});
  if (probeAll(context, nest, accesses, extended,
               "PW_COVER(" + range.first->name + ", " + range.end->name + ", ",
               /*mayTrace=*/true)) {
    survey = std::move(extended);
    return footprintFor(range, accesses);
  }
  if (!footprint) return footprint;
  return Obstacle{"unknown-range",
                  "copying all of " + quote(base.name()) +
                      " that it might touch could go outside the array",
                  {{footprint->overreach->place->span,
                    "whether this happens depends on what the loop computes"}}};
}

bool lookFor(Context &context, const Nest &nest, const Failure &failure, Survey &survey) {
  if (!attempt(context, nest, survey.slice, [&](Slicer &slicer) { return slicer.keep(failure); }))
    return false;
  if (survey.failed.empty()) survey.failed = survey.nameFor(nest, "would_fail");
  return true;
}

std::optional<std::string> testDistinctness(Context &context, const Nest &nest,
                                            const Accesses &accesses, Survey &survey) {
  Survey extended = survey;
  std::string name = extended.nameFor(nest, accesses.front()->base.name() + "_claims");
  extended.claims.push_back(name);
  if (!probeAll(context, nest, accesses, extended, "PW_CLAIM(" + name + ", ", /*mayTrace=*/false))
    return std::nullopt;
  survey = std::move(extended);
  return "!" + name + ".clash";
}

} // namespace pwadvise::analysis
