// The steps by which a kernel is reshaped for speed. Tuner.cpp takes them in order.

#pragma once

#include "plan/Headers.h"

namespace pwadvise::plan {

/// The loops that the kernel's first directive covers.
patterns::Chain bandOf(const Draft &draft);

/// The loops inside `outer`, in its own text, that no other loop inside it encloses.
patterns::Chain loopsIn(const Draft &draft, const analysis::Loop &outer);

/// Whether the loop may have enough iterations to be worth sharing out.
bool isLong(const Draft &draft, const analysis::Loop &loop);

/// Whether `outer` holds such a loop, in its own text or in a callee's.
bool holdsLongLoop(const Draft &draft, const analysis::Loop &outer);

/// Whether `access` goes from one element to the next as `loop` steps.
bool runsAlong(const analysis::Access &access, const analysis::Loop &loop);

/// Whether the loop's range follows from the counters around it, and not from data.
bool hasSetRange(const analysis::Loop &loop);

/// Whether a thread for each iteration of the band would leave a device mostly idle.
bool isNarrow(const Draft &draft);

/// Whether the guard lets another name lead to the same elements.
bool mayHaveTwin(const Draft &draft, const analysis::Base &base);

/// The clauses with which an inner loop can run in parallel inside one iteration of the band.
std::optional<Level> innerLevelFor(const Draft &draft, const analysis::Loop &loop);

/// Whether the threads of the kernel combine a variable.
bool reduces(const Kernel &kernel);

/// Whether no variable but those has to get into the threads or out of them.
bool sharesOnlyTotals(const Draft &draft);

/// Adds the accumulators, once, and says whether the kernel may be reshaped further.
bool beginTuning(Draft &draft);

/// The inner loops of a wavefront's points, if they are long enough to repay a launch for each
/// front and a team for each point.
std::vector<Level> levelsInsidePoints(Draft &draft);

/// Has the threads of each team share these loops.
void addHelpers(Draft &draft, const std::vector<Level> &levels);

/// Takes the loop's header out of the kernel, which then runs only if the loop has iterations.
Header takeHeader(Draft &draft, const analysis::Loop &loop);

/// Takes out the headers of the band. With `hasTeams`, teams and threads get a level each.
Mapping &startMapping(Draft &draft, decltype(Mapping::form) form, bool hasTeams);

/// Keeps in variables the elements that inner loops update.
void addAccumulators(Draft &draft);

// Each of these says whether it has given the kernel its shape. Mapping.h draws them.

bool mapToBins(Draft &draft);
bool mapToStaging(Draft &draft);
bool mapToParts(Draft &draft);
bool mapToLanes(Draft &draft);
bool mapToPoints(Draft &draft);
/// Gives each iteration of a narrow band a team, whose threads share its inner loops.
bool shareInnerLoops(Draft &draft);
/// Gives a narrow band of long iterations small teams, so that it reaches more multiprocessors.
bool spreadThinly(Draft &draft);

/// Puts the band on a CUDA grid, in the shape that suits it.
std::optional<Obstacle> chooseGrid(Draft &draft);
/// Whether the headers of a band can give way to new ones.
bool canBeMapped(const Draft &draft, llvm::ArrayRef<const analysis::Loop *> band);
/// Whether CUDA threads could share these loops, and what the rest of the iteration needs then.
std::optional<Group> groupFor(const Draft &draft, const std::vector<Level> &levels);
/// Has a few neighbouring threads share inner loops whose ranges the data gives.
bool shareRows(Draft &draft);
/// The arrays that a team can add to in bins of its own, and the room that each has.
Bins binsOf(const Draft &draft, int64_t copies);
/// `band` may have a range that depends on the loop around it, which `box` does not.
std::optional<Product> productFor(Draft &draft, const patterns::Chain &band);
/// The header of a loop of such a band, in terms of the counters around it.
Header takeSlopedHeader(Draft &draft, const analysis::Loop &loop);
/// The least and the greatest of `value` in the loops of `band`, if it is linear in their counters.
std::pair<analysis::Formula, analysis::Formula> spanOf(const analysis::Formula &value,
                                                       const patterns::Chain &band);
/// Whether each iteration of the band has a `variable` of its own.
bool isOwnedByIteration(const Draft &draft, const Variable &variable);

/// Chooses a schedule, and the loops that get `simd`.
void tuneForHost(Draft &draft);

} // namespace pwadvise::plan
