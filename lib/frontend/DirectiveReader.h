#pragma once

#include "frontend/DirectiveSyntax.h"
#include "frontend/Locations.h"

#include <functional>

namespace clang {
class Preprocessor;
} // namespace clang

namespace pwadvise::frontend {

/// The directives of a translation unit that have become statements, by where their `if` is.
using Markers = llvm::DenseMap<clang::SourceLocation, DirectiveSyntax>;

/// The steps that put directives in a program, if they are about declarations, or among markers.
using DirectiveLog = std::vector<std::function<void(Locations &, Program &, Markers &)>>;

/// Has the preprocessor turn each directive of `dialect` into code, so that the compiler looks up
/// its names, in the right scope and again for each instantiation of a template:
///
///   #pragma omp target map(a[0:n])   becomes   if ((void)(a), (void)(0), (void)(n), 0); else
///
/// Clang's own nodes would not do: it keeps none for most of OpenACC, and rejects some of the
/// defects that are to be explained.
void readDirectives(Dialect dialect, clang::Preprocessor &preprocessor, Locations &locations,
                    DirectiveLog &log);

} // namespace pwadvise::frontend
