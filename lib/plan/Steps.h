#pragma once

#include "plan/Kernel.h"

namespace pwadvise::plan {

/// A step at which compilers' arithmetic on an `int` counter may overflow.
inline constexpr int64_t LongStep = 4096;

inline Obstacle unsupported(const std::string &message, Span span) {
  return {"device-support", message, {{span, "here"}}};
}

/// Whether a directive can be put on the loop: `for (i = a; i < b; i += c)`, written out in the
/// file.
std::optional<Obstacle> checkHeader(const analysis::Loop &loop, Target target);

/// Whether the loop is written out in the file, with nothing in the way of a directive.
std::optional<Obstacle> checkPlace(const Stmt &loop);

/// Whether the text of the loop means the same under a directive, and under any flags.
std::optional<Obstacle> checkText(const Draft &draft);

/// Whether the target's compilers can build everything that the loop does.
std::optional<Obstacle> checkBody(Draft &draft);

/// Makes the functions that the loop calls, and their globals, available on the device.
std::optional<Obstacle> chooseRoutines(Draft &draft);

/// Whether its text is also that of another instantiation, which an edit would have to suit.
bool sharesItsText(const Program &program, const Function &function);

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

/// Decides between clauses, atomic updates and private copies.
std::optional<Obstacle> chooseReductions(Draft &draft);

/// Takes members, references and containers out of the loop, where a device cannot use them.
std::optional<Obstacle> chooseAliases(Draft &draft);

/// Works out the text of each use of an alias and, for a device, of each call of an accessor.
std::optional<Obstacle> chooseReplacements(Draft &draft);

/// Decides what is copied to the device and back.
std::optional<Obstacle> chooseTransfers(Draft &draft);

} // namespace pwadvise::plan
