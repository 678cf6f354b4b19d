#pragma once

#include "emit/Edit.h"
#include "tool/Options.h"
#include "tool/Saving.h"

namespace pwadvise::tool {

/// A file of the project, and what is to change in it, which may be nothing.
struct Rewrite {
  const SourceFile *file;
  std::vector<Edit> edits;

  std::string text() const { return emit::applied(emit::wholeOf(*file), edits); }
};

/// `project` with the texts of `rewrites`.
frontend::Project edited(frontend::Project project, const std::vector<Rewrite> &rewrites);

/// Whether `-o` names a folder.
bool writesFolder(const Options &options);

/// Prints or saves the rewritten files, as the options ask, together with `files`.
llvm::Error deliver(std::vector<Rewrite> rewrites, const Options &options, Files files);

/// To standard output.
llvm::Error print(llvm::StringRef text);

} // namespace pwadvise::tool
