/* Counts OpenMP parallel regions in GCC's runtime, which has no tool interface. The linker is told
 * to wrap the two functions that start those of a rewrite. A false `if` clause asks for one thread,
 * and is not counted. */
#include "probe.h"

#include <omp.h>

typedef void Body(void *);

void __real_GOMP_parallel(Body *body, void *data, unsigned threads, unsigned flags);
void __real_GOMP_parallel_loop_nonmonotonic_dynamic(Body *body, void *data, unsigned threads,
                                                    long start, long end, long step, long chunk,
                                                    unsigned flags);

static void countTeam(unsigned threads) {
  if (threads == 0) threads = (unsigned)omp_get_max_threads();
  if (threads < 2 || omp_in_parallel()) return;
  count(&counters->onHost);
  if (threads > counters->threads) counters->threads = threads;
}

void __wrap_GOMP_parallel(Body *body, void *data, unsigned threads, unsigned flags) {
  countTeam(threads);
  __real_GOMP_parallel(body, data, threads, flags);
}

void __wrap_GOMP_parallel_loop_nonmonotonic_dynamic(Body *body, void *data, unsigned threads,
                                                    long start, long end, long step, long chunk,
                                                    unsigned flags) {
  countTeam(threads);
  __real_GOMP_parallel_loop_nonmonotonic_dynamic(body, data, threads, start, end, step, chunk,
                                                 flags);
}

static void startDevice(void) {}
