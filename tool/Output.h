#pragma once

#include "emit/Edit.h"
#include "tool/Options.h"

namespace pwadvise::tool {

/// An input file and what is to change in it, which may be nothing.
struct Rewrite {
  const SourceFile *file;
  std::vector<Edit> edits;

  std::string text() const { return emit::applied(emit::wholeOf(*file), edits); }
};

/// Prints or saves the rewritten files, as the options ask. Files are replaced by renaming, and
/// only once all of them have been written in full.
llvm::Error deliver(const std::vector<Rewrite> &rewrites, const Options &options);

} // namespace pwadvise::tool
