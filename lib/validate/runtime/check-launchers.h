/* What the checking builds for CUDA share. A companion keeps its own table of the device's copies,
 * and the linker is told to wrap the call that adds to it. */
#pragma once

#include "check.h"

struct Section {
  char *zeroth;
  long first, count, size;
  int copies;
};

void *pw_on_device(const void *host);
void __real_pw_enter(const char *where, struct Section section);

void __wrap_pw_enter(const char *where, struct Section section) {
  __real_pw_enter(where, section);
  if (section.count > 0)
    noteMapping(section.zeroth + section.first * section.size, section.count * section.size);
}

static char *deviceAddressOf(const char *host) { return pw_on_device(host); }

static int isInParallel(void) { return 0; }

static void countCopy(size_t bytes, int isToHost) {
  __atomic_fetch_add(isToHost ? &bytesOut : &bytesIn, bytes, __ATOMIC_RELAXED);
}
