/* What a probe, linked into the rewritten program, tells the runner. The counters live in a file
 * that both map, so they survive a crash or _exit and add nothing to the program's output. */
#pragma once

#include <stdint.h>

#define PWADVISE_COUNTERS_VARIABLE "PWADVISE_COUNTERS"
/* Names the file that profile.c writes. Where it is set, a probe starts the device before main. */
#define PWADVISE_PROFILE_VARIABLE "PWADVISE_PROFILE"
/* Names the folder in which each process leaves what a check has found. */
#define PWADVISE_FINDINGS_VARIABLE "PWADVISE_FINDINGS"

struct PwadviseCounters {
  uint64_t onDevice;    /* Kernels that ran on an offload device. */
  uint64_t onHost;      /* Regions that ran on the host, other than by the program's own choice. */
  uint32_t device;      /* The number of the device last used. */
  uint32_t threads;     /* The largest team of host threads. */
  uint64_t nanoseconds; /* From that start of the device to the program's exit. */
};
