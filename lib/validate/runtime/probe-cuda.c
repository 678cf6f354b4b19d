/* Counts the launches of a CUDA reference. nvcc makes each through cudaLaunchKernel, which the
 * linker is told to wrap. */
#include "probe.h"

struct Dimensions {
  unsigned x, y, z;
};

int cudaFree(void *memory);
int __real_cudaLaunchKernel(const void *kernel, struct Dimensions grid, struct Dimensions block,
                            void **arguments, size_t sharedBytes, void *stream);

int __wrap_cudaLaunchKernel(const void *kernel, struct Dimensions grid, struct Dimensions block,
                            void **arguments, size_t sharedBytes, void *stream) {
  int error = __real_cudaLaunchKernel(kernel, grid, block, arguments, sharedBytes, stream);
  if (!error) count(&counters->onDevice);
  return error;
}

static void startDevice(void) { cudaFree(NULL); }
