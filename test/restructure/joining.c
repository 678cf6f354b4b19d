// RUN: check-rewrite %s %t omp omp-target acc cuda
// RUN: FileCheck %s --input-file=%t/omp-target.c
#include "data.h"

#define N 70
static double g[N][N];

// CHECK-LABEL: void lu(
// CHECK: the ranges of j joined in one loop
// CHECK: a wavefront of tiles
// Clang can crash on a test in a section of a data region.
// CHECK: const long a_size = n > 1 ? n : 0;
// CHECK: omp target data map(tofrom: a[0:a_size])
// CHECK: if (j < i) {
// CHECK-NEXT: /* Below the diagonal. */
// CHECK: } else {
// CHECK-NEXT: /* From it on. */
static void lu(int n, double a[][N]) {
  for (int i = 0; i < n; i++) {
    /* Below the diagonal. */
    for (int j = 0; j < i; j++) {
      for (int k = 0; k < j; k++) a[i][j] -= a[i][k] * a[k][j];
      a[i][j] /= a[j][j];
    }
    /* From it on. */
    for (int j = i; j < n; j++)
      for (int k = 0; k < i; k++) a[i][j] -= a[i][k] * a[k][j];
  }
}

// CHECK-LABEL: void cholesky(
// CHECK: a wavefront of tiles
// CHECK: } else {
// CHECK: a[i][i] = sqrt(fabs(a[i][i]));
static void cholesky(int n, double a[][N]) {
  int i, j, k;
  for (i = 0; i < n; i++) {
    for (j = 0; j < i; j++) {
      for (k = 0; k < j; k++) a[i][j] -= a[i][k] * a[j][k];
      a[i][j] /= a[j][j];
    }
    for (k = 0; k < i; k++) a[i][i] -= a[i][k] * a[i][k];
    a[i][i] = sqrt(fabs(a[i][i]));
  }
}

// CHECK-LABEL: void around_the_diagonal(
// CHECK: if (j < i) {
// CHECK: } else if (j == i) {
// CHECK: } else {
static void around_the_diagonal(void) {
  for (int i = 1; i < N; i++) {
    for (int j = 1; j < i; j++) g[i][j] = (g[i][j - 1] + g[i - 1][j]) / 2;
    g[i][i] = g[i][i - 1] - g[i - 1][i];
    for (int j = i + 1; j < N; j++) g[i][j] = (g[i][j - 1] - g[i - 1][j]) / 2;
  }
}

// CHECK-LABEL: int near_misses(
// CHECK-NOT: joined
static int near_misses(int m, unsigned end) {
  // The ranges overlap.
  for (int i = 1; i < N; i++) {
    for (int j = 1; j <= i; j++) g[i][j] = (g[i][j - 1] + g[i - 1][j]) / 2;
    for (int j = i; j < N; j++) g[i][j] += (g[i][j - 1] - g[i - 1][j]) / 2;
  }
  // The first range may end before it begins.
  for (int i = 1; i < N; i++) {
    for (int j = 9; j < m; j++) g[i][j] = (g[i][j - 1] + g[i - 1][j]) / 2;
    for (int j = m; j < N; j++) g[i][j] = (g[i][j - 1] - g[i - 1][j]) / 2;
  }
  // Beyond the diagonal, the first test would pass again.
  for (int i = 1; i < N; i++) {
    for (int j = 1; j != i; j++) g[i][j] = (g[i][j - 1] + g[i - 1][j]) / 2;
    for (int j = i; j < N; j++) g[i][j] = (g[i][j - 1] - g[i - 1][j]) / 2;
  }
  // The second test would take a negative counter for a huge one.
  for (int i = 1; i < N; i++) {
    for (int j = -9; j < 0; j++) g[i][j + 10] = (g[i][j + 9] + g[i - 1][j + 10]) / 2;
    for (int j = 0; j < end; j++) g[i][j + 10] = (g[i][j + 9] - g[i - 1][j + 10]) / 2;
  }
  // One more turn would change the counter's last value.
  int j = 0;
  for (int i = 1; i < N; i++) {
    for (j = 1; j < i; j++) g[i][j] = (g[i][j - 1] + g[i - 1][j]) / 2;
    g[i][i] = g[i][i - 1] - 1;
  }
  return j;
}

// CHECK-LABEL: int main(
int main(int argc, char **argv) {
  for (int n = argc - 1; n <= N; n += 35) {
    fill(&g[0][0], N * N);
    for (int i = 0; i < N; i++) g[i][i] += 900;
    lu(n, g), show(&g[0][0], N * N), cholesky(n, g), show(&g[0][0], N * N);
    around_the_diagonal(), show(&g[0][0], N * N);
    printf("%d\n", near_misses(1 + n / 2, n / 2)), show(&g[0][0], N * N);
  }
}
