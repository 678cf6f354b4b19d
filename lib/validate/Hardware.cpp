#include "validate/Hardware.h"

#include <llvm/ADT/StringRef.h>

#include <array>
#include <fstream>

#include <dlfcn.h>

namespace pwadvise::validate {
namespace {

// Values of CUdevice_attribute.
constexpr int capabilityMajor = 75;
constexpr int capabilityMinor = 76;

/// Calls a function of the CUDA driver, and says whether it succeeded.
template <typename... Arguments> bool call(void *driver, const char *name, Arguments... arguments) {
  auto *function = reinterpret_cast<int (*)(Arguments...)>(dlsym(driver, name));
  return function && function(arguments...) == 0;
}

} // namespace

std::vector<Gpu> visibleGpus() {
  // Never closed: the driver starts threads of its own.
  void *driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  int count = 0;
  if (!driver || !call(driver, "cuInit", 0U) || !call(driver, "cuDeviceGetCount", &count))
    return {};

  std::vector<Gpu> gpus;
  for (int number = 0; number < count; number++) {
    int device = 0, major = 0, minor = 0;
    std::array<char, 256> name = {};
    if (!call(driver, "cuDeviceGet", &device, number) ||
        !call(driver, "cuDeviceGetName", name.data(), int{name.size() - 1}, device) ||
        !call(driver, "cuDeviceGetAttribute", &major, capabilityMajor, device) ||
        !call(driver, "cuDeviceGetAttribute", &minor, capabilityMinor, device))
      break;
    gpus.push_back({name.data(), major * 10 + minor});
  }
  return gpus;
}

std::string processorName() {
  std::ifstream processors("/proc/cpuinfo");
  for (std::string line; std::getline(processors, line);)
    if (line.starts_with("model name")) return llvm::StringRef(line).split(':').second.trim().str();
  return "unnamed processor";
}

} // namespace pwadvise::validate
