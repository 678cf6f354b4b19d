/* Counts OpenACC compute regions. GCC launches each through GOACC_parallel_keyed, which the linker
 * is told to wrap. The profiling interface would not do: on the host it reports a false `if`
 * clause just as it does a launch. */
#include "probe.h"

#include <openacc.h>

/* Set in the complement of `flags` by a false `if` clause. */
enum { HostChosen = 1 };

/* More than the launch arguments of any region take on the stack. */
enum { ArgumentBytes = 256 };

void __real_GOACC_parallel_keyed();

void __wrap_GOACC_parallel_keyed(int flags, ...) {
  __builtin_apply(__real_GOACC_parallel_keyed, __builtin_apply_args(), ArgumentBytes);
  if (~flags & HostChosen) return;
  int onGpu = acc_get_device_type() == acc_device_nvidia;
  count(onGpu ? &counters->onDevice : &counters->onHost);
  if (onGpu) counters->device = (uint32_t)acc_get_device_num(acc_device_nvidia);
}

static void startDevice(void) { acc_free(acc_malloc(1)); }
