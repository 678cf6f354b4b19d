// RUN: check-rewrite %s %t omp omp-target acc cuda
// RUN: FileCheck %s --input-file=%t/omp-target.c
// RUN: FileCheck %s --input-file=%t/omp.c --check-prefix=HOST
#include "data.h"

#define N 70
static double g[N][N], h[N][N], v[N];

// CHECK-LABEL: void beside_a_recurrence(
// CHECK: if (PW_DISJOINT(
// CHECK: one loop split into 2
// CHECK-NOT: teams
// CHECK: a[i] = a[i - 1] / 2 + half; /* The recurrence. */
// CHECK: #pragma omp target teams
// CHECK: double half = c[i] / 2;
// CHECK-NEXT: /* Its use. */
// CHECK-NEXT: b[i] = a[i] * a[i] + half;
// CHECK: sequential fallback
static void beside_a_recurrence(int n, double *a, double *b, const double *c) {
  for (int i = 1; i < n; i++) {
    double half = c[i] / 2;
    a[i] = a[i - 1] / 2 + half; /* The recurrence. */
    /* Its use. */
    b[i] = a[i] * a[i] + half;
  }
}

// CHECK-LABEL: void backwards(
// CHECK: b[i] = c[i] * 2;
// CHECK: a[i] += b[i - 1];
static void backwards(int n, double *restrict a, double *restrict b, const double *restrict c) {
  for (int i = 1; i < n; i++) {
    a[i] += b[i - 1];
    b[i] = c[i] * 2;
  }
}

// CHECK-LABEL: double differences(
// CHECK: previous_of[0] = previous;
// CHECK: previous_of[i + 1] = previous;
// CHECK: double previous = previous_of[i];
static double differences(int n, double *a) {
  double previous = 1;
  for (int i = 0; i < n; i++) {
    double own = a[i];
    a[i] = own - previous;
    previous = own;
  }
  return previous;
}

// CHECK-LABEL: void columns(
// CHECK: #pragma omp target teams
// CHECK-NEXT: for (int j
// CHECK-NEXT: for (int i
// HOST-LABEL: void columns(
// HOST-NEXT: for (int i
// HOST-NEXT: #pragma omp parallel for
static void columns(void) {
  for (int i = 1; i < N; i++)
    for (int j = 0; j < N; j++) g[i][j] += g[i - 1][j] / 2;
}

// CHECK-LABEL: void across_memory(
// CHECK: the loops over j, i in the order i, j
// CHECK: collapse(2)
static void across_memory(void) {
  for (int j = 0; j < N; j++)
    for (int i = 0; i < N; i++) h[i][j] += g[i][j];
}

// CHECK-LABEL: void product(
// CHECK: one loop split into 2
// CHECK: collapse(2)
// CHECK: the loops over i, k, j in the order i, j, k
// CHECK: collapse(2)
// HOST-LABEL: void product(
// HOST-NOT: pwadvise
// HOST-LABEL: void scratch(
static void product(void) {
  int i, j, k;
  for (i = 0; i < N; i++) {
    for (j = 0; j < N; j++) h[i][j] /= 2;
    for (k = 0; k < N; k++)
      for (j = 0; j < N; j++) h[i][j] += g[i][k] * v[j];
  }
}

// CHECK-LABEL: void scratch(
// CHECK: each iteration has its own row
// CHECK: double *row = row_rows +
// CHECK: __builtin_memcpy(row,
static void scratch(int n, int m, double *row) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < m; j++) row[j] = g[i][j] + j;
    for (int j = 0; j < m; j++) g[i][j] = row[m - 1 - j];
  }
}

// CHECK-LABEL: void tiled(
// CHECK: #pragma omp target teams distribute collapse(2)
// CHECK: #pragma omp parallel for
// CHECK-NEXT: for (int i = ii; i < (
static void tiled(int n) {
  for (int ii = 0; ii < n; ii += 16)
    for (int jj = 0; jj < n; jj += 16)
      for (int i = ii; i < ii + 16 && i < n; i++)
        for (int j = jj; j < jj + 16 && j < n; j++) h[i][j] -= g[j][i];
}

// Inner loops that no directive can be put on.
// CHECK-LABEL: void tiled_oddly(
// CHECK-COUNT-2: #pragma omp target teams distribute
static void tiled_oddly(int n) {
  for (int ii = 0; ii < n; ii += 16)
    for (int i = ii; i < ii + 16 && i < n; i++)
      for (; h[i][0] > 1;) h[i][0] /= 2;
  for (int ii = 0; ii < n; ii += 16)
    for (int i = ii; i < ii + 16 && i < n; i++)
      for (int j = 0, k = 1; j < 16; j++) h[i][j] -= g[j][k];
}

// The host keeps the outer loop, and reaches the cell of a reduction by updates.
// CHECK-LABEL: void substitute(
// CHECK: #pragma omp target update from(x[i:1])
// CHECK: reduction(+: x_i)
// CHECK: #pragma omp target update to(x[i:1])
static void substitute(int n, double *x) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < i; j++) x[i] -= x[j];
    x[i] = fmod(x[i], 16);
  }
}

// CHECK-LABEL: void near_misses(
// CHECK-NOT: pwadvise
static void near_misses(int n, int first, double *restrict a, double *restrict b) {
  // A cycle.
  for (int i = 1; i < n; i++) {
    a[i] = b[i - 1] / 2;
    b[i] = sqrt(fabs(a[i]));
  }
  // A copy is not worth an array.
  double state = 0;
  for (int i = 0; i < n; i++) {
    state = state / 2 + a[i];
    b[i] = state;
  }
  // A second header would start elsewhere.
  for (int i = first; i < n; i++) {
    first = (first * 5 + i) % 7;
    b[i] = sqrt(fabs(b[i]));
  }
  // The dependence runs against the columns.
  for (int i = 1; i < N; i++)
    for (int j = 0; j < N - 1; j++) g[i][j] = g[i - 1][j + 1] / 2;
}

// CHECK-LABEL: int main(
int main(int argc, char **argv) {
  fill(&g[0][0], N * N), fill(v, N);
  for (int n = argc - 1; n < 80; n += 65) {
    double *a = doubles(n + 1), *b = doubles(n), *c = doubles(n);
    beside_a_recurrence(n, a, b, c), beside_a_recurrence(n, a, a + 1, c), backwards(n, a, b, c);
    printf("%.17g\n", differences(n, a)), show(a, n + 1), show(b, n);
    scratch(n, n, b), show(b, n), scratch(n, n, g[3]), tiled(n), substitute(n, c), show(c, n);
    tiled_oddly(n), columns(), across_memory(), product(), near_misses(n, argc, a, b);
    show(b, n), show(&g[0][0], N * N), show(&h[0][0], N * N);
  }
}
