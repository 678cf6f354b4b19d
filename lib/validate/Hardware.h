#pragma once

#include <string>
#include <vector>

namespace pwadvise::validate {

struct Gpu {
  std::string name;
  int capability = 0; ///< 90 for compute capability 9.0.

  void fields(auto &visit) { visit(name, capability); }
};

/// The NVIDIA GPUs that a program started from here would see, in its numbering. Asks the driver.
std::vector<Gpu> visibleGpus();

std::string processorName();

} // namespace pwadvise::validate
