// A band's loops go to the dimensions of a grid, whatever their ranges.
// RUN: check-rewrite %s %t cuda
// RUN: FileCheck %s --input-file=%t/cuda.cu
// RUN: FileCheck %s --input-file=%t/cuda.c --check-prefix=HOST
// RUN: env PWADVISE_FLAGS=--tune=small check-rewrite %s %t cuda
// RUN: env PWADVISE_FLAGS=--tune=off check-rewrite %s %t cuda
#include "data.h"

enum { N = 70, M = 45, Tall = 280000 };
static double a[N][M], b[N][M], cube[5][N][M], hyper[33][33][33][2];
static char tall[Tall][129];

// CHECK-LABEL: namespace input_cu {
// CHECK: enum { N = 70, M = 45, Tall = 280000 };

// CHECK-LABEL: void line_kernel(
// CHECK-SAME: double *__restrict__ x)
// CHECK-NEXT: for (int i : pw::x({{.*}}, -3)) {
// CHECK-NEXT: x[i] += i;
// CHECK: extern "C" void input_line_cuda(pw_caller pw_from,
// CHECK: line_kernel<<<pw_grid.blocks, pw_grid.threads>>>(
// CHECK-NEXT: pw_launch.launched();
// HOST: input_line_cuda(INPUT_CU, {{.*}}PW_INOUT(x,
static void line(int n, double *x) {
  for (int i = n - 1; i >= 0; i -= 3)
    x[i] += i;
}

// CHECK-LABEL: void stencil_kernel(
// CHECK: for (long i_strip : pw::y(0, pw::parts(n - 2, 4))) {
// CHECK-NEXT: for (int j : pw::x(1, m - 2)) {
// CHECK-NEXT: pw::strip<4, int>(i_strip, 1, n - 2, 1, [&](int i) {
static void stencil(int n, int m) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < m - 1; j++)
      b[i][j] = a[i - 1][j] + a[i + 1][j] - a[i][j - 1] * a[i][j + 1];
}

// Neighbouring threads touch neighbouring elements.
// CHECK-LABEL: void by_columns_kernel(
// CHECK: for (int j : pw::x(0, M)) {
static void by_columns(void) {
  for (int j = 0; j < M; j++)
    for (int i = 0; i < N; i++)
      a[i][j] += b[i][j];
}

// CHECK-LABEL: void triangle_kernel(
// CHECK: for (int i : pw::grid_y(0, n)) {
// CHECK-NEXT: for (int j : pw::grid_x(0, i + 1)) {
static void triangle(int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++)
      b[i][j] -= i * j;
}

// Its longest row is at neither end.
// CHECK-LABEL: void lens_kernel(
static void lens(void) {
  static double wide[N][N * N / 4];
  for (int i = 0; i < N; i++)
    for (int j = 0; j < (i < N - i ? i : N - i) * 17; j++)
      wide[i][j] = 1;
  show(wide[0], N * (N * N / 4));
}

// CHECK-LABEL: void solid_kernel(
// CHECK: pw::grid_z(0, p)
// CHECK: pw::grid_y(
// CHECK: pw::grid_x(0, M)
static void solid(int p, int n) {
  for (int k = 0; k < p; k++)
    for (int i = 0; i < n; i++)
      for (int j = 0; j < M; j++)
        cube[k][i][j] = a[i][j] * k;
}

// A short loop shares a dimension.
// CHECK-LABEL: void four_kernel(
// CHECK: for (long k_point : pw::grid_x(0, pw::box(33, 2))) {
static void four(void) {
  for (int i = 0; i < 33; i++)
    for (int j = 0; j < 33; j++)
      for (int k = 0; k < 33; k++)
        for (int d = 0; d < 2; d++)
          hyper[i][j][k][d] = i - j + k * d;
}

// CHECK-LABEL: void varying_kernel(
// CHECK-SAME: pw::Rows<double, 1> v
static void varying(int n, int m, double v[n][m]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      v[i][j] *= j - i;
}

// It has more rows than y has room for.
static long many_rows(int n, int m) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      tall[i][j] = 1;
  long sum = 0;
  for (int i = 0; i < n; i += 1000)
    sum += tall[i][m - 1] + tall[n - 1][0];
  return sum;
}

int main(void) {
  fill(a[0], N * M);
  for (int size = 0; size <= M; size += size < 3 ? 1 : 21) {
    line(size * 9, a[0]), stencil(size + 20, size), triangle(size), solid(size / 9, size);
    if (size > 0) varying(size, M, b);
  }
  by_columns(), four(), lens();
  show(a[0], N * M), show(b[0], N * M), show(cube[0][0], 5 * N * M);
  show(hyper[0][0][0], 33 * 33 * 33 * 2);
  printf("%ld\n", many_rows(Tall, 129));
}
