#pragma once

#include "check/Advice.h"

namespace pwadvise::check {

/// The accesses of `construct` to one of its copies.
analysis::Accesses accessesTo(const analysis::Execution &execution,
                              const analysis::Construct &construct, const analysis::Copy &copy);

/// The kinds of copy that a construct makes of one variable: it may be both first and last private.
bool isAlso(const analysis::Construct &construct, const analysis::Copy &copy,
            analysis::Copy::Kind kind);

/// A read that no write to the copy can come before, the first time that it is made.
const analysis::Access *firstUnsetRead(const Subject &subject, const analysis::Construct &construct,
                                       const analysis::Accesses &accesses);

/// The operator with which all of `accesses` update their place, if they do nothing else.
std::optional<Operator> soleUpdateAmong(const analysis::Execution &execution,
                                        const analysis::Accesses &accesses);

/// Whether `variable` has been given a value on some way to `stmt`.
bool isSetBefore(const analysis::Context &context, const Variable &variable, const Stmt &stmt);

} // namespace pwadvise::check
