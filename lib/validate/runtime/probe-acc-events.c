/* Counts OpenACC kernels through the standard profiling interface, for compilers other than GCC.
 * Only a launch on a device raises this event, so one that falls back to the host goes unseen. */
#include "probe.h"

#include <openacc.h>

#include <acc_prof.h>

static void onLaunch(acc_prof_info *where, acc_event_info *event, acc_api_info *api) {
  count(&counters->onDevice);
  counters->device = (uint32_t)where->device_number;
}

void acc_register_library(acc_prof_reg subscribe, acc_prof_reg unsubscribe,
                          acc_prof_lookup_func lookup) {
  subscribe(acc_ev_enqueue_launch_start, onLaunch, acc_reg);
}

static void startDevice(void) { acc_free(acc_malloc(1)); }
