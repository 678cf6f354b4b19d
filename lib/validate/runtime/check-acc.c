/* A checking build for GCC's OpenACC. The profiling interface tells of copies but not of what stays
 * on the device, so the linker is told to wrap the calls that put data there. */
#include "probe-acc.c"

#include <acc_prof.h>

static int isOnGpu(void) { return acc_get_device_type() == acc_device_nvidia; }

#include "check.h"

static char *deviceAddressOf(const char *host) {
  return isOnGpu() ? acc_deviceptr((void *)host) : NULL;
}

static void readDevice(char *into, const char *device, size_t bytes) {
  acc_memcpy_from_device(into, (void *)device, bytes);
}

static int isInParallel(void) { return 0; }

static void onCopy(acc_prof_info *info, acc_event_info *event, acc_api_info *api) {
  const int isIn = event->event_type == acc_ev_enqueue_upload_start;
  __atomic_fetch_add(isIn ? &bytesIn : &bytesOut, event->data_event.bytes, __ATOMIC_RELAXED);
}

__attribute__((constructor(102))) static void watchCopies(void) {
  acc_prof_register(acc_ev_enqueue_upload_start, onCopy, acc_reg);
  acc_prof_register(acc_ev_enqueue_download_start, onCopy, acc_reg);
}

#define WRAP(function)                                                                             \
  void __real_##function();                                                                        \
  void __wrap_##function(int flags, size_t count, void **starts, size_t *sizes, ...) {             \
    __builtin_apply(__real_##function, __builtin_apply_args(), ArgumentBytes);                     \
    for (size_t at = 0; at < count; at++) noteMapping(starts[at], sizes[at]);                      \
  }

WRAP(GOACC_data_start)
WRAP(GOACC_enter_data)
WRAP(GOACC_update)
