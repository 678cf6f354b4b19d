// The preprocessor's part in a translation unit.

#pragma once

#include "model/Contents.h"

namespace pwadvise::cuda {

/// One step of reading a unit, with its own headers in the places of their `#include`s.
struct Step {
  enum class Kind {
    Text,        ///< What lies between two lines of the preprocessor.
    Conditional, ///< A line of the last of `conditionals`.
    Definition,
    Packing, ///< `#pragma pack`.
    Library, ///< An `#include` of a system's header.
  };

  Kind kind;
  Span span;
  std::vector<std::string> words; ///< Those after the directive's name.
  /// The numbers of the conditionals around it that a build's flags can switch. Those that ask
  /// about the compiler or the language are settled, and their other branches left out.
  std::vector<size_t> conditionals;
};

std::vector<Step> stepsOf(const Contents &unit);

/// Whether the compiler or its library may define the macro, and not alike for C and for CUDA.
bool isForeign(const std::string &macro);

} // namespace pwadvise::cuda
