#pragma once

#include "validate/Compilers.h"
#include "validate/Hardware.h"

namespace pwadvise::validate {

/// The first of `names` that is a program. Throws `Stop` if none is.
Path findCompiler(const std::vector<std::string> &names);

/// What to build for, such as "sm_70,sm_80". Machine code runs only on GPUs of its major version.
std::string architecturesFor(const std::vector<Gpu> &gpus);

/// A compiler on this machine, which gives the table's placeholders their values.
class Installation {
public:
  /// Throws `Stop` if the compiler is not there.
  Installation(const Compiler &compiler, std::vector<Gpu> gpus)
      : driver(findCompiler(compiler.c)), gpus(std::move(gpus)) {}

  const Path &path() const { return driver; }
  std::string version() const;

  /// Throws `Stop` if a placeholder stands for something that is missing.
  std::string expand(const std::string &text) const;
  Flags expand(const Flags &flags) const;

  /// Where a file of the table is, if it is there. The compiler is asked for one that has no path.
  std::optional<Path> locate(const std::string &file) const;

private:
  std::string ask(const std::string &option) const;

  Path driver;
  std::vector<Gpu> gpus;
};

} // namespace pwadvise::validate
