#pragma once

#include "plan/Kernel.h"
#include "plan/Source.h"

namespace pwadvise::plan {

inline Obstacle unsupported(const std::string &message, Span span) {
  return {"device-support", message, {{span, "here"}}};
}

/// Whether the target's compilers can build everything that the loop does.
std::optional<Obstacle> checkBody(Draft &draft);

/// Makes the functions that the loop calls, and their globals, available on the device.
std::optional<Obstacle> chooseRoutines(Draft &draft);

/// The globals that the function's own text needs in memory.
std::vector<const Variable *> globalsOf(const Function &function);

/// Whether it is a call of `std::min` or `std::max`, which need their arguments in memory.
bool isByReference(const Expr &call);

/// Whether the function reads an object that cannot be copied to a device, such as a vector.
bool readsHostObject(const Function &function);

/// Makes `call`, in the loop's own text, go to a variant of its callee.
std::optional<Obstacle> callVariant(Draft &draft, const Expr &call);

/// The words that a name for `expr` is made of: `u.values.data()` whichever getter spells it.
std::string wordsFor(const Expr &expr);

/// Whether `stmt` sets up the hidden pointers of a range-based loop.
bool isInRangeHeader(const Stmt &stmt);

/// Gives each block of iterations a copy of `variable`.
Partial &addPartial(Draft &draft, const Variable &variable, Operator op);

/// Gives each block a copy of the variables of each selection.
void addSelections(Draft &draft);
/// Gives each block the running values of the scans.
std::optional<Obstacle> addScans(Draft &draft);
/// The declarations of `shape` hide the old variables, so those must have plain names.
std::optional<Obstacle> checkLocalNames(const Shape &shape);
/// Whether the headers of a band can be taken out, and its prologues put in one scope.
std::optional<Obstacle> checkBand(const analysis::Nest &nest, llvm::ArrayRef<analysis::Axis> axes);
/// Replaces the headers of a wavefront, or of a band that is split.
std::optional<Obstacle> chooseScaffold(Draft &draft);

/// Gives the loop a new header, blocks or computed inductions, if it needs them.
std::optional<Obstacle> chooseShape(Draft &draft);

/// Takes the branches that end the program out of the loop.
std::optional<Obstacle> chooseFailures(Draft &draft);

/// Arranges a deep copy of each `double **`.
std::optional<Obstacle> chooseRowCopies(Draft &draft);

/// Decides which loops of the nest are spread over the threads.
std::optional<Obstacle> chooseLevels(Draft &draft);

/// Replaces `lastprivate` on a device.
std::optional<Obstacle> chooseLastValues(Draft &draft);

/// Reshapes the kernel for speed, if the draft has a tuning.
std::optional<Obstacle> chooseTuning(Draft &draft);
/// Sizes a launch for which the compiler's own choice is poor.
std::optional<Obstacle> chooseLaunch(Draft &draft);
/// Whether the tuning gets on with the aliases and replacements that have been chosen since.
std::optional<Obstacle> checkTuning(Draft &draft);

/// Whether the loop does nothing with the array but update its elements, under the array's own
/// name.
bool isReplaceable(const Draft &draft, const patterns::ArrayReduction &reduction);
/// Whether a pointer that is declared in the loop could stand in for `variable`.
bool canBeHidden(const Draft &draft, const Variable &variable);

/// Decides between clauses, atomic updates and private copies.
std::optional<Obstacle> chooseReductions(Draft &draft);

/// Takes members, references and containers out of the loop, where a device cannot use them.
std::optional<Obstacle> chooseAliases(Draft &draft);

/// Works out the text of each use of an alias and, for a device, of each call of an accessor.
std::optional<Obstacle> chooseReplacements(Draft &draft);

/// Lists what a CUDA kernel takes from the host.
std::optional<Obstacle> chooseCaptures(Draft &draft);

/// Decides what is copied to the device and back.
std::optional<Obstacle> chooseTransfers(Draft &draft);

} // namespace pwadvise::plan
