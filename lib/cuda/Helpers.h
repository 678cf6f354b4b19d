// The code in runtime/, which companions carry with them.

#pragma once

#include "emit/Layout.h"

namespace pwadvise::cuda {

struct Helpers {
  emit::Lines includes;
  std::string text;
};

/// Those that `code` uses.
Helpers helpersFor(const std::string &code);

/// A companion as plain C++ that runs its kernels on the host, in memory of their own. Its lines
/// keep their numbers.
std::string emulated(const std::string &companion, const std::string &name);

} // namespace pwadvise::cuda
