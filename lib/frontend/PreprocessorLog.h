#pragma once

#include "frontend/Locations.h"

#include "clang/Lex/Preprocessor.h"

#include <functional>

namespace pwadvise::frontend {

/// The steps that record in a program what a preprocessor did.
using PreprocessorLog = std::vector<std::function<void(Locations &)>>;

/// Has `preprocessor` log its directives, skipped text and comments in the user's files. These are
/// added to the program of `locations` as they are entered.
void logPreprocessing(clang::Preprocessor &preprocessor, Locations &locations,
                      PreprocessorLog &log);

} // namespace pwadvise::frontend
