// OpenMP for the host becomes each of the other models, with ranges and data regions.
// RUN: env PWADVISE_FLAGS=--retarget check-rewrite %s %t omp-target acc cuda
// RUN: FileCheck %s --input-file=%t/omp-target.c --implicit-check-not='omp parallel' --implicit-check-not='omp for' --implicit-check-not=simd
// RUN: FileCheck %s --input-file=%t/acc.c --check-prefix=ACC --implicit-check-not='pragma omp'
// RUN: pwadvise %t/omp-target.c --check | FileCheck %s --check-prefix=CLEAN
// CLEAN: 0 errors, 0 warnings

// Without the option the directives stay, and with it they are replaced whatever they cost.
// RUN: pwadvise %t/input.c --emit=omp-target 2>/dev/null | diff %t/input.c -
// RUN: pwadvise %t/input.c --emit=omp-target --retarget 2>/dev/null | FileCheck %s --check-prefix=COST
// COST-NOT: omp {{parallel|for}}
// RUN: pwadvise %t/input.c --emit=omp --retarget 2>/dev/null | diff %t/input.c -

// The report speaks of the lines as the user has them.
// RUN: pwadvise %s --emit=acc --retarget -o /dev/null | FileCheck %s --check-prefix=REPORT
#include <stdio.h>
#include <stdlib.h>

// CHECK-LABEL: void smooth(
// CHECK: #pragma omp target teams distribute parallel for collapse(2) private(around)
// CHECK-NEXT: map(to: u[
// ACC-LABEL: void smooth(
// ACC: #pragma acc parallel loop collapse(2) private(around) copyin(u[
static void smooth(int n, const double *u, double *v) {
  int i, j;
  double around;
#pragma omp parallel for private(j, around) \
    schedule(static)
  for (i = 1; i < n - 1; i++) // REPORT: retarget.c:[[@LINE]]:3: remark: parallel
#pragma omp simd private(around)
    for (j = 1; j < n - 1; j++) {
      around = u[i * n + j - 1] + u[i * n + j + 1];
      v[i * n + j] = (around + u[(i - 1) * n + j] + u[(i + 1) * n + j]) / 4;
    }
}

// CHECK-LABEL: long count(
// CHECK: #pragma omp target teams distribute parallel for reduction(+: own)
static long count(int n, const double *u) {
  long all = 0;
#pragma omp parallel
  {
    long own = 0;
#pragma omp for nowait
    for (int i = 0; i < n; i++) own += u[i] > 1;
#pragma omp critical
    all += own;
  }
  return all;
}

// CHECK-LABEL: void copy(
// CHECK: #pragma omp target teams distribute parallel for
static void copy(int n, const double *v, double *u) {
#pragma omp for
  for (int i = 0; i < n; i++) u[i] = v[i];
}

// CHECK-LABEL: int main(
// CHECK: #pragma omp target {{(enter )?}}data
// CHECK: reduction(max: most)
int main(void) {
  int n = 40;
  double *u = calloc(n * n, sizeof *u), *v = calloc(n * n, sizeof *v), most = 0;
  _Pragma("omp parallel for")
  for (int i = 0; i < n * n; i++) u[i] = i % 7;
  for (int t = 0; t < 4; t++) {
    smooth(n, u, v);
#pragma omp parallel
    {
      copy(n * n, v, u);
#pragma omp single
      most = 0;
#pragma omp for reduction(max: most)
      for (int i = 0; i < n * n; i++)
        if (u[i] > most) most = u[i];
    }
  }
  printf("%g %ld\n", most, count(n * n, u));
  free(u), free(v);
  return 0;
}
