#pragma once

#include "cuda/Companion.h"
#include "emit/Edit.h"
#include "tool/Options.h"
#include "tool/Saving.h"

namespace pwadvise::tool {

/// A file of the project, and what is to change in it, which may be nothing.
struct Rewrite {
  const SourceFile *file;
  std::vector<Edit> edits;
  std::optional<cuda::Companion> companion;

  std::string text() const { return emit::applied(emit::wholeOf(*file), edits); }
  std::string diff() const;
};

/// Where the companion goes, if the rewritten file goes to `path`.
std::string companionPathOf(const Rewrite &rewrite, const std::string &path);

/// Fails if a file is there that is not an earlier companion of the same source.
llvm::Error checkReplaceable(const std::string &path, const Rewrite &rewrite);

/// `project` with the texts of `rewrites`.
frontend::Project edited(frontend::Project project, const std::vector<Rewrite> &rewrites);

/// Whether `-o` names a folder.
bool writesFolder(const Options &options);

/// Prints or saves the rewritten files, as the options ask, together with `files`.
llvm::Error deliver(std::vector<Rewrite> rewrites, const Options &options, Files files);

/// To standard output.
llvm::Error print(llvm::StringRef text);

} // namespace pwadvise::tool
