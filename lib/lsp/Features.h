#pragma once

#include "lsp/Analyser.h"
#include "lsp/Protocol.h"

// Each gives the result of one request, and keeps no state.

namespace pwadvise::lsp {

inline constexpr const char *RewriteFileCommand = "pwadvise.rewriteFile";

/// What a request is about.
struct Subject {
  const Analyser &analyse;
  const Workspace &workspace;
  const Document &document;
};

llvm::Expected<Json> diagnosticsOf(const Subject &subject);

/// For the bytes from `begin` to `end`. If there are any `kinds`, only of those.
llvm::Expected<Json> codeActionsAt(const Subject &subject, size_t begin, size_t end,
                                   const std::vector<std::string> &kinds);

llvm::Expected<Json> hoverAt(const Subject &subject, size_t offset);

/// The edit that `--emit` would make, or null.
llvm::Expected<Json> rewriteOf(const Subject &subject, Target target);

} // namespace pwadvise::lsp
