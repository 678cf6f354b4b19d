// OpenACC becomes OpenMP. Kernels that share resident data go together, with its directives.
// RUN: env PWADVISE_FLAGS=--retarget check-rewrite %s %t omp-target omp cuda
// RUN: FileCheck %s --input-file=%t/omp-target.c --implicit-check-not='pragma acc'
// RUN: pwadvise %t/input.c --emit=acc --retarget 2>/dev/null | diff %t/input.c -

// If one of them cannot, none does.
// RUN: sed 's/a\[i\] = square(a\[i\]) \/ 8/a[i] = square(a[i]) \/ 8, printf("-")/' %t/input.c > %t/printing.c
// RUN: pwadvise %t/printing.c --emit=omp-target --retarget 2>%t/report | diff %t/printing.c -
// RUN: FileCheck %s --input-file=%t/report --check-prefix=KEPT
// KEPT: not retargeted: a loop of it cannot be rewritten [not-retargeted]
// KEPT: note: sequential: it calls 'printf'
#include <stdio.h>

#pragma acc routine seq
static double square(double x) { return x * x; }

static double a[500];

int main(void) {
  double sum = 0;
  // CHECK: #pragma omp target {{(enter )?}}data
#pragma acc data copyout(a)
  {
    // CHECK: #pragma omp target teams distribute parallel for
#pragma acc kernels
    for (int i = 0; i < 500; i++) a[i] = i % 4;
    for (int t = 0; t < 3; t++) {
      // CHECK: #pragma omp target teams distribute parallel for
#pragma acc parallel loop gang vector async(1)
      for (int i = 0; i < 500; i++) a[i] = square(a[i]) / 8;
#pragma acc update self(a[3:1]) async(1)
#pragma acc wait
      printf("%g\n", a[3]);
    }
    // CHECK: reduction(+: sum)
#pragma acc parallel
#pragma acc loop reduction(+: sum)
    for (int i = 0; i < 500; i++) sum += a[i];
  }
  printf("%.3f %g\n", sum, a[499]);
  return 0;
}
