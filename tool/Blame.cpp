#include "tool/Blame.h"

#include "tool/Validation.h"

#include "llvm/ADT/StringExtras.h"

namespace pwadvise::tool {
namespace {

using Locations = std::vector<LoopLocation>;
using validate::Outcome;
using validate::Verdict;

/// Each builds and runs the programs anew.
constexpr int MostValidations = 16;

std::string textOf(const LoopLocation &location) {
  return location.file + ":" + std::to_string(location.line);
}

/// The user's loops that are rewritten and lie in no other that is.
Locations rewrittenLoopsOf(const Attempt &made) {
  Locations locations;
  const Stmt *outer = nullptr;
  for (const Stmt *loop : made.version->loops) {
    const bool isRewritten =
        llvm::any_of(made.rewriting->descendantsOf(*loop), [&](const patterns::Verdict *verdict) {
          return made.rewriting->plan.kernelAround(*verdict->loop) != nullptr;
        });
    if (!isRewritten || (outer && outer->span.contains(loop->span))) continue;
    outer = loop;
    const SourceFile &file = *loop->keyword.file;
    locations.push_back({file.name, file.positionOf(loop->keyword.begin).line});
  }
  return locations;
}

class Search {
public:
  Search(const Attempt &made, const Options &options)
      : recipe(made.recipe), options(options), suspects(rewrittenLoopsOf(made)) {}

  /// Returns the outcome without the loops in `faulty`.
  llvm::Expected<Outcome> run(Outcome outcome) {
    while (outcome.verdict == Verdict::Failed && suspects.size() > 1 &&
           validations < MostValidations) {
      const size_t known = faulty.size();
      for (const validate::Region &region : outcome.depth.regions)
        if (region.isAtFault) convict({region.file, region.line});
      if (faulty.size() == known)
        if (llvm::Error error = bisect()) return error;
      if (faulty.size() == known) break;
      if (llvm::Error error = without({}).moveInto(outcome)) return error;
    }
    return outcome;
  }

  Locations faulty;

private:
  void convict(LoopLocation location) {
    if (std::erase(suspects, location) > 0) faulty.push_back(std::move(location));
  }

  /// Convicts the loop with which the first few suspects begin to fail.
  llvm::Error bisect() {
    size_t passing = 0, failing = suspects.size();
    while (failing - passing > 1) {
      if (validations == MostValidations) return llvm::Error::success();
      const size_t middle = (passing + failing) / 2;
      llvm::Expected<Outcome> outcome = without(llvm::ArrayRef(suspects).drop_front(middle));
      if (!outcome) return outcome.takeError();
      (outcome->verdict == Verdict::Failed ? failing : passing) = middle;
    }
    convict(suspects[passing]);
    return llvm::Error::success();
  }

  llvm::Expected<Outcome> without(llvm::ArrayRef<LoopLocation> others) {
    validations++;
    Options fewer = options;
    llvm::append_range(fewer.exceptions, faulty);
    llvm::append_range(fewer.exceptions, others);
    showProgress("validating again without " +
                     llvm::join(llvm::map_range(fewer.exceptions, textOf), ", "),
                 options);
    std::vector<Attempt> attempts(1);
    if (llvm::Error error = attempt(recipe, fewer).moveInto(attempts.front())) return error;
    if (!attempts.front().isWhole()) return failure("the input has changed during validation");
    return validateAll(attempts, fewer);
  }

  const Recipe &recipe;
  const Options &options;
  Locations suspects;
  int validations = 0;
};

} // namespace

llvm::Error findLoopsAtFault(Outcome &outcome, const Attempt &made, const Options &options) {
  if (outcome.verdict != Verdict::Failed || !made.rewriting || made.isRetargeted ||
      options.request.goal != validate::Goal::Validation)
    return llvm::Error::success();
  // A bundle that fails has not built, and the trials are to leave its folder alone.
  if (!options.bundle.empty()) return llvm::Error::success();
  Search search(made, options);
  llvm::Expected<Outcome> rest = search.run(outcome);
  if (!rest) return rest.takeError();
  std::ranges::transform(search.faulty, std::back_inserter(outcome.depth.loopsAtFault), textOf);
  outcome.depth.doesRestPass = rest->verdict == Verdict::Passed;
  return llvm::Error::success();
}

} // namespace pwadvise::tool
