// Code that a flag switches on sees current data, without a second run of pwadvise.
// RUN: check-rewrite %s %t omp-target acc cuda
// RUN: FileCheck %s --input-file=%t/omp-target.c
// RUN: for flag in -DDEBUG -DVERBOSE=2 -DTRACE; do \
// RUN:   gcc -I%inputs $flag %s -o %t/original -lm && %t/original > %t/expected && \
// RUN:   %device-cc -I%inputs $flag %t/omp-target.c -o %t/rewritten -lm && \
// RUN:   %t/rewritten | diff %t/expected - || exit; done
#include "data.h"

#ifdef TRACE
#define LOG(x) printf("%g\n", x)
#else
#define LOG(x)
#endif

static void step(int n, double *u) {
  for (int i = 0; i < n; i++) u[i] += i;
#if VERBOSE > 1
  show(u, n);
#endif
  for (int i = 0; i < n; i++) u[i] /= 2;
}

// CHECK-LABEL: int main(
// CHECK: #ifdef DEBUG
// CHECK-NEXT: is_resident = 0;
// CHECK: #pragma omp target enter data {{.*}} if(is_resident)
int main(void) {
  double *u = doubles(50);
  for (int t = 0; t < 4; t++) {
    step(50, u);
#ifdef DEBUG
    printf("%g\n", u[7]++);
#endif
    LOG(u[9]);
  }
  show(u, 50);
}
