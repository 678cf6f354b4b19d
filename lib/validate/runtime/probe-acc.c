/* Counts OpenACC compute regions. GCC launches each through GOACC_parallel_keyed, which the linker
 * is told to wrap. The profiling interface would not do: on the host it reports a false `if`
 * clause just as it does a launch. */
#include "probe.h"

#include <openacc.h>

/* Set in the complement of `flags` by a false `if` clause. */
enum { HostChosen = 1 };

/* More than the launch arguments of any region take on the stack. */
enum { ArgumentBytes = 256 };

/* The data clauses of a directive. */
struct Maps {
  int flags;
  size_t count;
  char **starts;
  size_t *sizes;
  unsigned short *kinds;
};

/* Bits of a map's kind. Any of the last marks a pointer, a private value or a release. */
enum { MapTo = 0x1, MapFrom = 0x2, MapNotData = 0x1c };

/* A check that includes this file has its own. */
static void beforeConstruct(const struct Maps *maps);
#if __INCLUDE_LEVEL__ == 0
static void beforeConstruct(const struct Maps *maps) {}
#endif

void __real_GOACC_parallel_keyed();

void __wrap_GOACC_parallel_keyed(int flags, void *region, size_t mapCount, char **starts,
                                 size_t *sizes, unsigned short *kinds, ...) {
  void *arguments = __builtin_apply_args();
  beforeConstruct(&(struct Maps){flags, mapCount, starts, sizes, kinds});
  __builtin_apply(__real_GOACC_parallel_keyed, arguments, ArgumentBytes);
  if (~flags & HostChosen) return;
  int onGpu = acc_get_device_type() == acc_device_nvidia;
  count(onGpu ? &counters->onDevice : &counters->onHost);
  if (onGpu) counters->device = (uint32_t)acc_get_device_num(acc_device_nvidia);
}

static void startDevice(void) { acc_free(acc_malloc(1)); }
