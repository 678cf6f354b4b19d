// However a thread's slot is named and started, one thread's work must add up to the same.
// RUN: sed 's|//.*||' %s > %t.input.c
// RUN: pwadvise %t.input.c --emit=omp-target --retarget --validate --device=host -o %t.c -- -fopenmp
// RUN: FileCheck %s --input-file=%t.c --implicit-check-not=omp_get_thread_num \
// RUN:   --implicit-check-not='omp parallel'
// RUN: pwadvise %t.input.c --emit=acc --retarget --validate --device=host -o %t.acc.c -- -fopenmp
// RUN: clang-19 -fopenmp -DVERBOSE -fsyntax-only %t.c
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 3000, T = 4 };
static int data[N];

#define AT(t, k) ((t) * 16 + (k))
#define OWN(t) sums[t]

// CHECK-LABEL: long in_macros(
static long in_macros(void) {
  long sums[T] = {0}, counts[T * 16] = {0}, total = 0;
#pragma omp parallel num_threads(T)
  {
    int i, me = omp_get_thread_num();
#pragma omp for
    for (i = 0; i < N; i++) {
      OWN(me) += data[i];
      counts[AT(me, 3)] += 1;
    }
  }
  for (int t = 0; t < T; t++) total += sums[t];
  for (int t = 0; t < T; t++) total += counts[AT(t, 3)];
  return total;
}

// CHECK-LABEL: long unset(
// CHECK: for (int thread_slot = 0; thread_slot < T; thread_slot++) sums[thread_slot] = 0;
static long unset(void) {
  long *sums = malloc(T * sizeof *sums), total = 0;
  memset(sums, 7, T * sizeof *sums);
  int me;
#pragma omp parallel num_threads(T) private(me)
  {
    me = omp_get_thread_num();
    sums[me] = 0;
#pragma omp for
    for (int i = 0; i < N; i++) sums[me] += data[i];
  }
  for (int t = 0; t < T; t++) total += sums[t];
  free(sums);
  return total;
}

// CHECK-LABEL: long not_zero(
// CHECK: slot++) least[thread_slot] = 1000;
// CHECK: slot++) product[thread_slot] = 1;
static long not_zero(void) {
  long least[T] = {0}, product[T] = {0}, smallest = 1000, all = 1;
#pragma omp parallel num_threads(T)
  {
    int me = omp_get_thread_num();
#ifdef VERBOSE
    printf("%d\n", me);
#endif
    least[me] = 1000;
    product[me] = 1;
#pragma omp for
    for (int i = 0; i < 40; i++) {
      if (data[i] + 5 < least[me]) least[me] = data[i] + 5;
      product[me] *= 1 + data[i] % 2;
    }
  }
  for (int t = 0; t < T; t++)
    if (least[t] < smallest) smallest = least[t];
  for (int t = 0; t < T; t++) all *= product[t];
  return smallest + all;
}

// CHECK-LABEL: long twice(
static long twice(void) {
  long sums[T] = {0}, total = 0;
#pragma omp parallel for num_threads(T)
  for (int i = 0; i < N; i++) sums[omp_get_thread_num()] += data[i];
#pragma omp parallel for num_threads(T)
  for (int i = 0; i < N; i++) sums[omp_get_thread_num()] += i;
  for (int t = 0; t < T; t++) total += sums[t];
  return total;
}

// CHECK-LABEL: long counts(
// CHECK: reduction(+: own)
static long counts(void) {
  long total = 0;
#pragma omp parallel
  {
    int own = 0;
#pragma omp for
    for (int i = 0; i < N; i++)
      if (data[i] > 50) own++;
#pragma omp atomic
    total += own;
  }
  return total;
}

// CHECK-LABEL: double scaled(
// CHECK: reduction(+: own)
static double scaled(void) {
  double total = 0, h = 0.25;
#pragma omp parallel
  {
    double own = 0;
#pragma omp for
    for (int i = 0; i < N; i++) own += data[i];
#pragma omp atomic
    total += h * own;
  }
  return total;
}

// CHECK-LABEL: int position(
static int position(void) {
  int least = 1 << 30, where = -1;
#pragma omp parallel
  {
    int own = 1 << 30, at = -1;
#pragma omp for
    for (int i = 0; i < N; i++)
      if (abs(i - 1234) + 3 < own) {
        own = abs(i - 1234) + 3;
        at = i;
      }
#pragma omp critical
    if (own < least) {
      least = own;
      where = at;
    }
  }
  return least + where;
}

// A temporary may serve two loops, if the second does not see what the first left in it.
// CHECK-LABEL: int reuses(
static int reuses(void) {
  static int out[N];
#pragma omp parallel
  {
    int t;
#pragma omp for
    for (int i = 0; i < N; i++) {
      t = data[i];
      out[i] = t * t;
    }
    t = 7;
#pragma omp for
    for (int i = 0; i < N; i++) out[i] += t;
  }
  return out[N - 1];
}

int main(void) {
  for (int i = 0; i < N; i++) data[i] = i * 37 % 101;
  printf("%ld %ld %ld %ld\n", in_macros(), unset(), not_zero(), twice());
  printf("%ld %.2f %d %d\n", counts(), scaled(), position(), reuses());
  return 0;
}
