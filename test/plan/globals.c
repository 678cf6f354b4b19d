// RUN: check-rewrite %s %t
// RUN: FileCheck %s --input-file=%t/omp-target.c
// RUN: FileCheck %s --input-file=%t/acc.c --check-prefix=ACC
// ACC-NOT: declare
// ACC: #pragma acc declare copyin(weights)
#include "data.h"

enum { N = 200 };
static double x[N], table[8], gain = 1;
static const double weights[3] = {0.5, 1, 2};

// CHECK: #pragma omp declare target link(gain)
// CHECK-NEXT: #pragma omp declare target link(table)
// CHECK-NEXT: static double respond(
static double respond(double v, int i) { return gain * v + table[i % 8]; }
// CHECK: #pragma omp declare target link(weights)
// CHECK-NEXT: static double weigh(
static double weigh(double v, int i) { return weights[i % 3] * v; }

static void into_the_table(double *p) {
  for (int i = 0; i < 4; i++) p[i] = respond(1, i);
}

// A kernel uses this before the function that makes it linked.
static double early[4] = {1, 2, 3, 4};
static void before_its_callee(void) {
  for (int i = 0; i < N; i++) x[i] += early[i % 4];
}
static double late(int i) { return early[i % 4]; }

static double left = 1, right = 2; static double on_one_line(double v) { return v * left + right; }

int main(void) {
  fill(x, N), fill(table, 8);
  before_its_callee();
  for (int i = 0; i < N; i++) x[i] += late(i);
  into_the_table(table + 4), into_the_table(x);
  for (int i = 0; i < N; i++) x[i] = on_one_line(x[i]);
  for (int pass = 0; pass < 3; pass++) {
    gain *= 2;
    // CHECK: map(to: gain) map(tofrom: table)
    for (int i = 2; i < 5; i++) table[i] += gain;
    for (int i = 0; i < N; i++) x[i] = respond(x[i], i);
    for (int i = 0; i < N; i++) x[i] = weigh(x[i], i);
    show(x, N);
  }
}
