/* Counts OpenMP parallel regions, through the standard tool interface. A team of one, which is
 * what a false `if` clause gives, shows nothing about the rewrite and is not counted. */
#include "probe.h"

#include <omp-tools.h>

static void onImplicitTask(ompt_scope_endpoint_t endpoint, ompt_data_t *region, ompt_data_t *task,
                           unsigned threads, unsigned thread, int flags) {
  if (endpoint != ompt_scope_begin || !(flags & ompt_task_implicit) || thread != 0 || threads < 2)
    return;
  count(&counters->onHost);
  if (threads > counters->threads) counters->threads = threads;
}

static int initialize(ompt_function_lookup_t lookup, int device, ompt_data_t *tool) {
  ompt_set_callback_t setCallback = (ompt_set_callback_t)lookup("ompt_set_callback");
  setCallback(ompt_callback_implicit_task, (ompt_callback_t)onImplicitTask);
  return 1;
}

static void finalize(ompt_data_t *tool) {}

ompt_start_tool_result_t *ompt_start_tool(unsigned version, const char *runtime) {
  static ompt_start_tool_result_t tool = {initialize, finalize, {0}};
  return &tool;
}

static void startDevice(void) {}
