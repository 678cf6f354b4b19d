#pragma once

#include "frontend/Locations.h"

#include "clang/Lex/Preprocessor.h"

#include <functional>

namespace pwadvise::frontend {

/// The steps that have recorded what a preprocessor did. They can do the same for another program.
using PreprocessorLog = std::vector<std::function<void(Locations &)>>;

/// Has `preprocessor` record its directives, skipped text and comments in the user's files.
void logPreprocessing(clang::Preprocessor &preprocessor, Locations &locations,
                      PreprocessorLog &log);

} // namespace pwadvise::frontend
