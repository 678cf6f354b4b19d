#pragma once

#include "plan/Plan.h"

namespace pwadvise::cuda {

/// The `.cu` file that has the kernels of one of the user's files, and all that they need.
struct Companion {
  const SourceFile *file;
  std::string name; ///< With no folder.
  std::string text;
  std::vector<std::string> flags;    ///< Those of the user's file that define macros.
  std::vector<std::string> switches; ///< The macros on which the two files must agree.
  /// The loops for whose sake each passage is there, by its first line. Helpers have none.
  std::map<unsigned, std::vector<const Stmt *>> reasons;
};

/// With `checksLayouts` they are only for a trial compilation.
std::vector<Companion> companionsOf(const Program &program, const plan::Plan &plan,
                                    bool checksLayouts = false);

} // namespace pwadvise::cuda
