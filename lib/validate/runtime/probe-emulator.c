/* Counts the launches of CUDA kernels that the emulator runs. */
#include "probe.h"

void pw_emulator_launched(void) { count(&counters->onDevice); }

static void startDevice(void) {}
