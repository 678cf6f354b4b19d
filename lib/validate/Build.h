#pragma once

#include "validate/Project.h"

#include <ctime>
#include <memory>

namespace pwadvise::validate {

/// Builds the programs of one bundle. Each function throws `Stop`, with the compiler's messages:
/// the validation has failed if a rewrite does not build, and was not run if the original does not.
/// With the user's own build, each program is a folder.
class Workshop {
public:
  explicit Workshop(const Request &request, Destination destination = Destination::Here);

  void buildOriginal(const Toolchain &tools, const Path &program) const;
  /// Builds `baselineProgram` too, if that is given and the original has directives of its own.
  void buildVariant(const Variant &variant, const Toolchain &tools, const Path &program,
                    const Path &baselineProgram = {}) const;
  void buildReference(const Toolchain &tools, const Path &program) const;

  /// Null unless the user's own build is used.
  const Project *project() const { return ownBuild.get(); }

private:
  const Request &request;
  std::unique_ptr<const Project> ownBuild;
  const std::string buildTime = std::to_string(std::time(nullptr)); ///< One `__TIME__` for all.
  const ScratchFolder shelf; ///< Has the objects of CUDA kernels, which several programs share.
};

} // namespace pwadvise::validate
