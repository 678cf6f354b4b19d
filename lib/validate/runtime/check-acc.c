/* A checking build for GCC's OpenACC. Its profiling interface reports no copy of an array, so the
 * linker is told to wrap each call that maps data. What a call copies follows from its maps and
 * from what is present before and after it. */
#include "probe-acc.c"

static int isOnGpu(void) { return acc_get_device_type() == acc_device_nvidia; }

#include "check.h"

static char *deviceAddressOf(const char *host) {
  return isOnGpu() ? acc_deviceptr((void *)host) : NULL;
}

static void readDevice(char *into, const char *device, size_t bytes) {
  acc_memcpy_from_device(into, (void *)device, bytes);
}

static int isInParallel(void) { return 0; }

static uint64_t bytesOf(const struct Maps *maps, int direction, int wherePresent) {
  uint64_t bytes = 0;
  if (~maps->flags & HostChosen || !isOnGpu()) return 0;
  for (size_t at = 0; at < maps->count; at++)
    if (!(maps->kinds[at] & MapNotData) && maps->kinds[at] & direction && maps->sizes[at] > 0 &&
        (deviceAddressOf(maps->starts[at]) != NULL) == wherePresent)
      bytes += maps->sizes[at];
  return bytes;
}

static void countCopies(const struct Maps *maps, int wherePresent) {
  __atomic_fetch_add(&bytesIn, bytesOf(maps, MapTo, wherePresent), __ATOMIC_RELAXED);
  __atomic_fetch_add(&bytesOut, bytesOf(maps, MapFrom, wherePresent), __ATOMIC_RELAXED);
}

/* What is absent when a construct begins is copied out when it ends. */
static void beforeConstruct(const struct Maps *maps) { countCopies(maps, 0); }

static void beforeUpdate(const struct Maps *maps) { countCopies(maps, 1); }

/* An exit copies what is absent after it, less what was absent already. */
static void beforeExit(const struct Maps *maps) {
  __atomic_fetch_sub(&bytesOut, bytesOf(maps, MapFrom, 0), __ATOMIC_RELAXED);
}

static void afterExit(const struct Maps *maps) { countCopies(maps, 0); }

static void noteMappings(const struct Maps *maps) {
  for (size_t at = 0; at < maps->count; at++) noteMapping(maps->starts[at], maps->sizes[at]);
}

#define WRAP(function, before, after)                                                              \
  void __real_##function();                                                                        \
  void __wrap_##function(int flags, size_t count, char **starts, size_t *sizes,                    \
                         unsigned short *kinds, ...) {                                             \
    void *arguments = __builtin_apply_args();                                                      \
    const struct Maps maps = {flags, count, starts, sizes, kinds};                                 \
    before(&maps);                                                                                 \
    __builtin_apply(__real_##function, arguments, ArgumentBytes);                                  \
    after(&maps);                                                                                  \
  }

WRAP(GOACC_data_start, beforeConstruct, noteMappings)
WRAP(GOACC_enter_data, beforeConstruct, noteMappings)
WRAP(GOACC_update, beforeUpdate, noteMappings)
WRAP(GOACC_exit_data, beforeExit, afterExit)
