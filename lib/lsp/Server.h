#pragma once

#include "lsp/Analyser.h"

namespace pwadvise::lsp {

/// Speaks the Language Server Protocol on standard input and output, and returns the exit status.
/// `analyse` is only called in child processes.
int serve(const Analyser &analyse, const std::string &version);

} // namespace pwadvise::lsp
