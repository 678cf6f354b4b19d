/* What a probe, linked into the rewritten program, tells the runner. The counters live in a file
 * that both map, so they survive a crash or _exit and add nothing to the program's output. */
#pragma once

#include <stdint.h>

#define PWADVISE_COUNTERS_VARIABLE "PWADVISE_COUNTERS"

struct PwadviseCounters {
  uint64_t onDevice; /* Kernels that ran on an offload device. */
  uint64_t onHost;   /* Regions that ran on the host, other than by the program's own choice. */
  uint32_t device;   /* The number of the device last used. */
  uint32_t threads;  /* The largest team of host threads. */
};
