/* A checking build for the host's threads. */
#include "probe-omp.c"

#include <omp.h>

static int isOnGpu(void) { return 0; }

#include "check.h"

static char *deviceAddressOf(const char *host) { return NULL; }
static void readDevice(char *into, const char *device, size_t bytes) {}
static int isInParallel(void) { return omp_in_parallel(); }
