/* Counts the launches of CUDA kernels. nvcc makes each through one of two functions, by its
 * version, and the linker is told to wrap both. */
#include "probe.h"

struct Dimensions {
  unsigned x, y, z;
};

int cudaFree(void *memory);

#define WRAP(function)                                                                             \
  __attribute__((weak)) int __real_##function(const void *, struct Dimensions, struct Dimensions,  \
                                              void **, size_t, void *);                            \
  int __wrap_##function(const void *kernel, struct Dimensions grid, struct Dimensions block,       \
                        void **arguments, size_t sharedBytes, void *stream) {                      \
    int error = __real_##function(kernel, grid, block, arguments, sharedBytes, stream);            \
    if (!error) count(&counters->onDevice);                                                        \
    return error;                                                                                  \
  }

WRAP(cudaLaunchKernel)
WRAP(__cudaLaunchKernel)

static void startDevice(void) { cudaFree(NULL); }
