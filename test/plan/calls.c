// RUN: check-rewrite %s %t
// RUN: FileCheck %s --input-file=%t/acc.c
#include "data.h"

enum { N = 300, K = 4 };
static double in[N][K], out[N];

// CHECK: #pragma acc routine seq
// CHECK-NEXT: static double length(
// CHECK-NOT: pragma
static double length(const double *v) {
  double sum = 0;
  for (int k = 0; k < K; k++) sum += fabs(v[k]);
  return sum;
}

// CHECK: #pragma acc routine seq
// CHECK-NEXT: static void clamp(
static void clamp(double *x, double most) {
  if (*x < most) return;
  *x = most;
}

int main(void) {
  fill(in[0], N * K);
  // CHECK: acc parallel loop copyin(in[0:N]) copyout(out[0:N])
  for (int i = 0; i < N; i++) {
    out[i] = length(in[i]);
    clamp(&out[i], 20);
  }
  show(out, N);
}
