#pragma once

#include "frontend/Locations.h"

#include "clang/Lex/Preprocessor.h"

namespace pwadvise::frontend {

/// Has `preprocessor` record its directives, skipped text and comments in the user's files.
void logPreprocessing(clang::Preprocessor &preprocessor, Locations &locations);

} // namespace pwadvise::frontend
