#pragma once

#include "validate/Toolchain.h"

#include <ctime>

namespace pwadvise::validate {

/// Builds the programs of one bundle. Each function throws `Stop`, with the compiler's messages:
/// the validation has failed if a rewrite does not build, and was not run if the original does not.
class Workshop {
public:
  explicit Workshop(const Request &request) : request(request) {}

  void buildOriginal(const Toolchain &tools, const Path &program) const;
  /// Builds `baselineProgram` too, if that is given and the original has directives of its own.
  void buildVariant(const Variant &variant, const Toolchain &tools, const Path &program,
                    const Path &baselineProgram = {}) const;
  void buildReference(const Toolchain &tools, const Path &program) const;

private:
  const Request &request;
  const std::string buildTime = std::to_string(std::time(nullptr)); ///< One `__TIME__` for all.
};

} // namespace pwadvise::validate
