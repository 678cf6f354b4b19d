// A store gets no loop of its own, since its value would have to be stored to reach that loop.
// RUN: check-rewrite %s %t omp omp-target cuda
// RUN: FileCheck %s --input-file=%t/omp.c
#include "data.h"

// CHECK-LABEL: void smooth(
// CHECK: one loop split into 2
// CHECK-NOT: one loop split
// CHECK: #pragma omp parallel for
// CHECK-NOT: one loop split
// CHECK-LABEL: int main(
static void smooth(int first, int n, double *restrict a, double *restrict b) {
  double left = 0;
  for (int j = (first > 6 ? first - 5 : 1); j < n; j += 2) {
    double v = a[j] + left / 2;
    b[j] = v * v * v + 2 * v + 1;
    a[j] = v;
    left = a[j];
  }
}

int main(int argc, char **argv) {
  const int n = 50 / argc;
  double *a = doubles(n), *b = doubles(n);
  smooth(argc, n, a, b), smooth(argc + 9, n, a, b), show(a, n), show(b, n);
}
