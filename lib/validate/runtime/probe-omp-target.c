/* Counts OpenMP target regions. Clang launches each through __tgt_target_kernel, which the linker
 * is told to wrap, and runs a host copy if that fails. A false `if` clause makes no call. */
#include "probe.h"
#include "target-calls.h"

#include <omp.h>
#include <stdio.h>
#include <string.h>

/* A check that includes this file has its own. */
static void beforeKernel(const struct Location *location, const struct Maps *maps);
static void afterKernel(const struct Maps *maps);
#if __INCLUDE_LEVEL__ == 0
static void beforeKernel(const struct Location *location, const struct Maps *maps) {}
static void afterKernel(const struct Maps *maps) {}
#endif

int __real___tgt_target_kernel(void *location, int64_t device, int32_t teams, int32_t threads,
                               void *region, void *arguments);

int __wrap___tgt_target_kernel(void *location, int64_t device, int32_t teams, int32_t threads,
                               void *region, void *arguments) {
  const struct Maps maps = *(struct Maps *)arguments; /* The runtime changes their count. */
  beforeKernel(location, &maps);
  int failed = __real___tgt_target_kernel(location, device, teams, threads, region, arguments);
  afterKernel(&maps);
  count(failed ? &counters->onHost : &counters->onDevice);
  if (!failed) counters->device = (uint32_t)(device < 0 ? omp_get_default_device() : device);
  return failed;
}

static void startDevice(void) {
  omp_get_max_threads(); /* Makes the host's runtime survey the processor. */
  /* The first directive makes the device's runtime load the program's code. */
  int word = 0;
#pragma omp target data map(tofrom : word)
  {
  }
}

/* The host device loads its code through a file in /tmp, whatever TMPDIR says, and never removes
 * it. Give it a file in memory instead. One descriptor stays open to keep the name valid. */
__attribute__((weak)) int mkstemp(char *name) {
  static const char leaked[] = "/tmp/tmpfile_XXXXXX";
  int file = strcmp(name, leaked) == 0 ? memfd_create("device-image", MFD_CLOEXEC) : -1;
  if (file < 0) return mkostemp(name, 0);
  snprintf(name, sizeof leaked, "/proc/self/fd/%d", file);
  return dup(file);
}
