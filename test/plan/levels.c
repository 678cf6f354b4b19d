// RUN: check-rewrite %s %t
// RUN: FileCheck %s --input-file=%t/omp-target.c --check-prefixes=ALL,TARGET
// RUN: FileCheck %s --input-file=%t/omp.c --check-prefixes=ALL,HOST
// RUN: FileCheck %s --input-file=%t/acc.c --check-prefixes=ALL,ACC
// RUN: FileCheck %s --input-file=%t/acc-kernels.c --check-prefixes=ALL,KERNELS
#include "data.h"

enum { N = 70, D = 3 };
static double m[N][N], cube[N][N][D], v[N];

// ALL-LABEL: void rectangular(
// TARGET: distribute parallel for collapse(3)
// HOST: parallel for collapse(2){{$}}
// ACC: acc parallel loop collapse(3)
// KERNELS: acc kernels loop independent collapse(3)
static void rectangular(void) {
  for (int i = 0; i < N; i++) {
    for (int j = N - 1; j >= 0; j -= 2) {
      for (int d = 0; d < D; d++) cube[i][j][d] = i - j + d;
    }
  }
}

// ALL-LABEL: double triangular(
// TARGET: omp target teams distribute private(j, t) reduction(+: sum)
// TARGET: omp parallel for private(t) reduction(+: sum)
// ACC: acc parallel loop gang private(j, t) reduction(+: sum)
// ACC: acc loop vector private(t) reduction(+: sum)
static double triangular(void) {
  int i, j;
  double t, sum = 0;
  for (i = 0; i < N; i++)
    for (j = 0; j < i; j++) {
      t = m[j][i];
      m[i][j] += t;
      sum += t;
    }
  return sum;
}

// ALL-LABEL: void inner_carries(
// ALL-NOT: collapse
static void inner_carries(void) {
  for (int i = 0; i < N; i++)
    for (int j = 1; j < N; j++) m[i][j] += m[i][j - 1];
  for (int i = 0; i < N; i++)
    for (int j = 0; j < N; j++) v[i] += m[i][j];
}

// ALL-LABEL: void outer_carries(
// ALL-NOT: parallel
// ALL: for (int i = 1
// ALL-NEXT: #pragma
static void outer_carries(void) {
  for (int i = 1; i < N; i++)
    for (int j = 0; j < N; j++) m[i][j] -= m[i - 1][N - 1 - j] > 0;
}

// ALL-LABEL: void both_negative(
// ACC-NEXT: if (rows > 0 && columns > 0) {
static void both_negative(int rows, int columns) {
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns; j++) m[i][j] += 1;
}

// ALL-LABEL: void wide_bound(
// ALL-NEXT: if (n > 0) {
static void wide_bound(long n) {
  for (int i = 0; i < n; i++) v[i] += 1;
}

int main(int argc, char **argv) {
  fill(m[0], N * N);
  rectangular(), show(cube[0][0], N * N * D);
  printf("%g\n", triangular());
  inner_carries(), outer_carries();
  both_negative(N * argc, N * argc), both_negative(-3 * argc, -4 * argc);
  both_negative(argc, -argc), both_negative(-argc, argc);
  wide_bound(N * argc), wide_bound(5 - (1L << 32));
  show(m[0], N * N), show(v, N);
}
