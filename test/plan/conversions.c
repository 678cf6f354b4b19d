// A guard or a section must convert a value as the loop does, also where the source has no cast.
// RUN: check-rewrite %s %t omp omp-target acc cuda
// RUN: FileCheck %s --input-file=%t/omp.c
#include "data.h"

// CHECK-LABEL: void shift(
// CHECK: if ({{.*}}(int)by
// CHECK: #pragma omp
static void shift(int n, double by, double *a) {
  for (int i = 0; i < n; i++) {
    int k = by;
    a[i] = a[i + k] + 1;
  }
}

// CHECK-LABEL: void add(
static void add(double *to, const double *from, int i) { to[i] += from[i]; }

// A test on `to + n` would count bytes.
// CHECK-NOT: #pragma omp
// CHECK-LABEL: void twice(
static void untyped(int n, void *to, void *from) {
  for (int i = 0; i < n; i++) add(to, from, i);
  for (int i = 0; i < n; i++) {
    double *a = to, *b = from;
    a[i] -= 2 * b[i];
  }
}

// CHECK: #pragma omp
static void twice(int n, double *to, double *from) {
  for (int i = 0; i < n; i++) to[i] += 2 * from[i];
}

static void steps(int n, void *one, void *other) {
  for (int t = 0; t < 4; t++) {
    twice(n, one, other);
    twice(n, other, one);
  }
}

int main(int argc, char **argv) {
  const int n = 64 / argc;
  double *a = doubles(2 * n);
  shift(n, 0.5 * argc, a), shift(n, 1.5 * argc, a), shift(n, n + 0.5, a), show(a, 2 * n);
  untyped(n, a + n / 4, a), untyped(n, a + n, a), show(a, 2 * n);
  steps(n, a + n / 4, a), steps(n, a + n, a), show(a, 2 * n);
}
