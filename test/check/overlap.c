// Pointers that are sure to overlap are reported, and those that only might on request.
// RUN: %defects %s
// RUN: exits 1 pwadvise --check --doubt-pointers %s | FileCheck %s --implicit-check-not=race-overlap
#include <stdlib.h>

// CHECK: [[@LINE+2]]:13: warning: 'from' and 'to' may overlap, and then the iterations race [race-overlap]
static void shift(int n, const double *from, double *to) {
#pragma omp parallel for // finds: error race-dependence
  for (int i = 0; i < n; i++) to[i] = from[i];
}

// CHECK: [[@LINE+2]]:13: warning: {{.*}} [race-overlap]
static void scale(int n, const double *from, double *to) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) to[i] = 2 * from[i];
}

static void apart(int n, const double *from, double *to) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) to[i] = from[n - 1 - i];
}

int main(void) {
  double *a = calloc(2000, sizeof *a), *b = calloc(2000, sizeof *b);
  shift(1000, a, a + 1);
  scale(1000, a, a);
  scale(1000, a, a + 1000);
  apart(1000, a, b);
  return 0;
}
