#pragma once

#include "tool/Configuration.h"
#include "tool/Options.h"

namespace pwadvise::tool {

/// What the command line says of the sources.
struct Sources {
  std::vector<std::string> files;
  std::string database;
  frontend::Flags flags; ///< Those after `--`.
  std::string document;  ///< The path of an editor's buffer, which is there in place of `files`.

  /// The places above which the configuration may be, the likeliest first.
  std::vector<std::string> landmarks() const;
};

/// Gives `options` their project and its root.
llvm::Error addProject(Options &options, const Sources &sources,
                       const Configuration &configuration);

} // namespace pwadvise::tool
