// RUN: %verdicts %s --emit=omp-target --cost-model=off
#include <pthread.h>

static double a[1000];
static _Thread_local double own[1000];

static void *work(void *argument) {
  long rank = (long)argument;
  // Copying a[rank:] back would overwrite the other thread's elements.
  for (long i = rank; i < 1000; i += 2) a[i] = i; // is: parallel forall declined:in-threads
  for (long i = 0; i < 500; i++) a[500 * rank + i] = i; // is: parallel forall
  for (long i = 0; i < 1000; i++) own[i] = i; // is: unknown side-effect
  return 0;
}

int main(void) {
  pthread_t other;
  pthread_create(&other, 0, work, (void *)1);
  work(0);
  pthread_join(other, 0);
}
