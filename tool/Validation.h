#pragma once

#include "tool/Attempt.h"
#include "validate/Outcome.h"

namespace pwadvise::tool {

/// Validates or bundles what the attempts have made, or else the user's candidate.
llvm::Expected<validate::Outcome> validateAll(const std::vector<Attempt> &attempts,
                                              const Options &options);

validate::Source sourceOf(const frontend::Input &input, bool isCxx);

/// Tells the user of a step that may take a while.
void showProgress(const std::string &step, const Options &options);

} // namespace pwadvise::tool
