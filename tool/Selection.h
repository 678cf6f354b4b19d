#pragma once

#include "tool/Options.h"

namespace pwadvise::tool {

/// The loops of the project that the options pick, in the order of the text. It is an error if
/// a `--function` or a `--loop` names nothing.
llvm::Expected<std::vector<const Stmt *>> selectLoops(const Program &program,
                                                      const Options &options);

} // namespace pwadvise::tool
