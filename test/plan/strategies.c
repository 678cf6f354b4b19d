// RUN: check-rewrite %s %t.auto
// RUN: PWADVISE_FLAGS=--strategy=builtin check-rewrite %s %t.builtin omp omp-target cuda
// RUN: PWADVISE_FLAGS=--strategy=atomic check-rewrite %s %t.atomic omp-target acc cuda
// RUN: PWADVISE_FLAGS=--strategy=private check-rewrite %s %t.private omp omp-target acc cuda
// RUN: FileCheck %s --input-file=%t.auto/omp-target.c --check-prefixes=CLAUSE,ATOMIC-BINS
// RUN: FileCheck %s --input-file=%t.builtin/omp-target.c --check-prefixes=CLAUSE,CLAUSE-BINS
// RUN: FileCheck %s --input-file=%t.atomic/omp-target.c --check-prefixes=ATOMIC,ATOMIC-BINS
// RUN: FileCheck %s --input-file=%t.private/omp-target.c --check-prefix=PRIVATE
// RUN: FileCheck %s --input-file=%t.atomic/acc.report --check-prefix=REPORT
#include "data.h"

// CLAUSE: reduction(+: sum)
// ATOMIC: #pragma omp atomic update
// ATOMIC-NEXT: sum += a[i];
// PRIVATE: sum += sum_of[block_number];
// REPORT: the strategy that was asked for does not fit 'most'
static void scalars(int n, const double *a) {
  double sum = 1, most = -3;
  for (int i = 0; i < n; i++) {
    sum += a[i];
    most = fmax(most, a[i]);
  }
  printf("%g %g\n", sum, most);
}

// ATOMIC-BINS: #pragma omp atomic update
// ATOMIC-BINS-NEXT: bins[j] +=
// CLAUSE-BINS: reduction(+: bins[0:8])
// PRIVATE: double *bins = bins_of + block_number * 8;
static void columns(int n, const double *restrict a, double *restrict bins) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < 8; j++)
      bins[j] += a[i] * j;
}

// No atomic operation takes a maximum, so this has private copies under any strategy.
static void peaks(int n, const double *restrict a, const int *restrict bin, double *restrict peak) {
  for (int i = 0; i < n; i++)
    if (a[i] > peak[bin[i]]) peak[bin[i]] = a[i];
}

int main(int argc, char **argv) {
  double *a = doubles(3000), *bins = doubles(8);
  int *bin = malloc(3000 * sizeof *bin);
  for (int i = 0; i < 3000; i++) bin[i] = 2 + i * i % 5;
  for (int n = argc - 1; n <= 3000; n += 1500) {
    scalars(n, a), peaks(n, a, bin, bins), show(bins, 8);
    columns(n, a, bins), show(bins, 8);
  }
}
