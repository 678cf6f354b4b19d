#pragma once

#include "frontend/Project.h"
#include "model/Stmt.h"
#include "model/Target.h"
#include "report/Report.h"

#include "llvm/Support/Error.h"

namespace pwadvise::lsp {

/// What is asked about one file.
struct Question {
  std::string path;
  frontend::Texts texts;                     ///< Of all the buffers that are open.
  std::function<bool(const Stmt &)> selects; ///< Which of the file's loops; all if there is none.
  std::optional<Target> target;              ///< For which they are to be rewritten.
  bool isAtAnyCost = false;
  bool checksDirectives = false;
};

struct Analysis {
  report::Report report;
  std::vector<Edit> edits;
  std::shared_ptr<const void> owner; ///< Of the files that these point into.
  frontend::Texts newFiles;          ///< They go with the edits.
};

using Analyser = std::function<llvm::Expected<Analysis>(const Question &)>;

} // namespace pwadvise::lsp
