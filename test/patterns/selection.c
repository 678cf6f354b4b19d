// RUN: %verdicts %s --emit=omp-target --cost-model=off
// RUN: check-rewrite %s %t
// RUN: FileCheck %s --input-file=%t/omp-target.c
#include "data.h"

// CHECK-LABEL: void first_maximum(
// CHECK: #pragma omp target teams distribute parallel for
// CHECK-NOT: critical
static void first_maximum(int n, const double *a) {
  double best = -5;
  int where = -1;
  for (int i = 0; i < n; i++) // is: parallel scalar-reduction
    if (a[i] > best) {
      best = a[i];
      where = i;
    }
  printf("%g %d\n", best, where);
}

static void last_minimum(int n, int m, const double *a) {
  double best = 100;
  int row = -1, column = -1;
  for (int i = n - 1; i >= 0; i--) // is: parallel scalar-reduction
    for (int j = 0; j < m; j++)
      if (j != 2 && fabs(a[i * m + j]) <= best) row = i, column = j, best = fabs(a[i * m + j]);
  printf("%g %d %d\n", best, row, column);
}

static int pivot(int n, const double *a) {
  int p = 0;
  for (int i = 1; i < n; i++) // is: parallel scalar-reduction
    if (fabs(a[i]) > fabs(a[p])) p = i;
  return p;
}

static int last_negative(int n, const double *a) {
  int last = -1;
  for (int i = 0; i < n; i++) { // is: parallel forall
    if (a[i] >= 0) continue;
    last = i;
  }
  return last;
}

static void near_misses(int n, double *a) {
  double best = 0, second = 0;
  int records = 0;
  for (int i = 0; i < n; i++) // is: sequential recurrence
    if (a[i] > best) second = best, best = a[i];
  for (int i = 0; i < n; i++) // is: sequential recurrence
    if (a[i] < best) best = a[i], records++;
  for (int i = 0; i < n; i++) // is: sequential recurrence
    if (a[i] > best + 1) best = a[i], records = i;
  printf("%g %g %d\n", best, second, records);
}

int main(int argc, char **argv) {
  double *a = doubles(20000);
  for (int n = argc - 1; n <= 20000; n += n < 2 ? 1 : 9999) {
    first_maximum(n, a), last_minimum(n / 5, 5, a), near_misses(n, a);
    printf("%d %d\n", pivot(n, a), last_negative(n, a));
  }
}
