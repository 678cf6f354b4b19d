// Partial results that are indexed by thread number become reductions.
// RUN: sed 's|//.*||' %s > %t.input.c
// RUN: pwadvise %t.input.c --emit=omp-target --retarget --validate --device=host -o %t.c -- -fopenmp
// RUN: FileCheck %s --input-file=%t.c --implicit-check-not=omp_get_thread_num
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 3000, PAD = 8, MOST = 256 };
static int data[N];

// CHECK-LABEL: long padded(
// CHECK: long sums_total = sums[0];
// CHECK-NEXT: #pragma omp target teams distribute parallel for reduction(+: sums_total)
// CHECK: sums_total += data[i];
// CHECK: sums[0] = sums_total;
static long padded(void) {
  int threads = omp_get_max_threads();
  long *sums = calloc(threads * PAD, sizeof *sums), total = 0;
#pragma omp parallel for
  for (int i = 0; i < N; i++) sums[omp_get_thread_num() * PAD] += data[i];
  for (int t = 0; t < threads; t++) total += sums[t * PAD];
  free(sums);
  return total;
}

// CHECK-LABEL: int counted(
// CHECK: reduction(max: best_total)
static int counted(void) {
  int best[MOST], threads = 0, most = 0;
#pragma omp parallel
  {
    int me = omp_get_thread_num();
    best[me] = 0;
#pragma omp single
    threads = omp_get_num_threads();
#pragma omp for
    for (int i = 0; i < N; i++)
      if (data[i] > best[me]) best[me] = data[i];
  }
  for (int t = 0; t < threads; t++)
    if (best[t] > most) most = best[t];
  return most;
}

// CHECK-LABEL: int binned(
// CHECK: #pragma omp target teams
// CHECK: bins[0][data[i] % 10]++;
static int binned(void) {
  static int bins[MOST][10];
  int threes = 0;
#pragma omp parallel
  {
    const int me = omp_get_thread_num();
#pragma omp for
    for (int i = 0; i < N; i++) bins[me][data[i] % 10]++;
  }
  for (int t = 0; t < MOST; t++) threes += bins[t][3];
  return threes;
}

int main(void) {
  for (int i = 0; i < N; i++) data[i] = i * 37 % 101;
  printf("%ld %d %d\n", padded(), counted(), binned());
  return 0;
}
