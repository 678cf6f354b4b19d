/* A checking build for Clang's offloading. The linker is told to wrap each call that maps data.
 * What a call copies follows from its maps and from what is present before and after it. */
#include "probe-omp-target.c"

#include "Findings.h"

static int isOnGpu(void) { return !getenv(PWADVISE_HOST_DEVICE_VARIABLE); }

#include "check.h"

#define SCALAR_FILL 0xfe
#include "device-memory.h"

static char *deviceAddressOf(const char *host) {
  char *device = omp_get_mapped_ptr(host, omp_get_default_device());
  return device == host ? NULL : device;
}

static void readDevice(char *into, const char *device, size_t bytes) {
  omp_target_memcpy(into, device, bytes, 0, 0, omp_get_initial_device(), omp_get_default_device());
}

static int isInParallel(void) { return omp_in_parallel(); }

static void countCopies(const struct Maps *maps, int direction, int isUpdate) {
  for (uint32_t at = 0; at < maps->count; at++) {
    const int64_t kind = maps->kinds[at];
    if (kind & MapLiteral || !(kind & direction) || maps->sizes[at] <= 0) continue;
    const int isPresent = deviceAddressOf(maps->starts[at]) != NULL;
    if (isUpdate ? isPresent : !isPresent || kind & MapAlways)
      __atomic_fetch_add(direction == MapTo ? &bytesIn : &bytesOut, maps->sizes[at],
                         __ATOMIC_RELAXED);
  }
}

static void beforeKernel(const struct Location *location, const struct Maps *maps) {
  countCopies(maps, MapTo, 0);
}

static void afterKernel(const struct Maps *maps) { countCopies(maps, MapFrom, 0); }

#define WRAP(function, before, after, isUpdate)                                                    \
  void __real_##function();                                                                        \
  void __wrap_##function(void *location, int64_t device, uint32_t count, char **bases,             \
                         char **starts, int64_t *sizes, int64_t *kinds, const char **names,        \
                         void **mappers) {                                                         \
    const struct Maps maps = {0, count, bases, starts, sizes, kinds, names};                       \
    countCopies(&maps, before, isUpdate);                                                          \
    __real_##function(location, device, count, bases, starts, sizes, kinds, names, mappers);       \
    countCopies(&maps, after, isUpdate);                                                           \
    for (uint32_t at = 0; at < count; at++) noteMapping(starts[at], sizes[at]);                    \
  }

WRAP(__tgt_target_data_begin_mapper, MapTo, 0, 0)
WRAP(__tgt_target_data_end_mapper, 0, MapFrom, 0)
WRAP(__tgt_target_data_update_mapper, MapTo, MapFrom, 1)
