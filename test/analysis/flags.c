// The rewrite is made without -DDEBUG, and must be right with it.
// RUN: pwadvise %s --emit=omp --cost-model=off -o %t.c -- -I%inputs
// RUN: gcc -DDEBUG -I%inputs %s -o %t.original -lm && %t.original > %t.expected
// RUN: gcc -DDEBUG -I%inputs -fopenmp %t.c -o %t.rewritten -lm && %t.rewritten | diff %t.expected -
// RUN: %verdicts %s --emit=omp --cost-model=off
#include "data.h"

#ifdef DEBUG
#define LOG(...) printf(__VA_ARGS__)
#else
#define LOG(...)
#endif

static double a[1000], b[1000];

static void step(double *out, double *in) {
  for (int i = 0; i < 999; i++) out[i] = in[i] + 1; // is: parallel forall guarded
}

int main(void) {
  int offset = 0;
  double t = 0, sum = 0;
#ifdef DEBUG
  offset = 1;
  step(a + 1, a);
#endif
  step(b, a);
  for (int i = 0; i < 999; i++) a[i + offset] = a[i] + 1; // is: parallel forall guarded
  for (int i = 0; i < 1000; i++) {                        // is: parallel forall
    t = a[i];
    b[i] = t * t;
  }
  LOG("%g\n", t);
  for (int i = 0; i < 9; i++) { // is: parallel scalar-reduction declined:conditional-code
    sum += b[i];
    LOG("%g\n", sum);
  }
  show(a, 1000);
}
