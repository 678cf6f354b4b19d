/* A checking build for CUDA on a GPU. */
#include "probe-cuda.c"

static int isOnGpu(void) { return 1; }

#include "check-launchers.h"

enum { DeviceToHost = 2 };

int __real_cudaMemcpy(void *to, const void *from, size_t bytes, int kind);

int __wrap_cudaMemcpy(void *to, const void *from, size_t bytes, int kind) {
  countCopy(bytes, kind == DeviceToHost);
  return __real_cudaMemcpy(to, from, bytes, kind);
}

static void readDevice(char *into, const char *device, size_t bytes) {
  __real_cudaMemcpy(into, device, bytes, DeviceToHost);
}
