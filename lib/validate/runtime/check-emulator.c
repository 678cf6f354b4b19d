/* A checking build for CUDA in the emulator. */
#include "probe-emulator.c"

static int isOnGpu(void) { return 0; }

#include "check-launchers.h"

void pw_emulator_copied(size_t bytes, int isToHost) { countCopy(bytes, isToHost); }

static void readDevice(char *into, const char *device, size_t bytes) {
  memcpy(into, device, bytes);
}
