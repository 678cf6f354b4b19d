// RUN: check-rewrite %s %t omp-target acc acc-kernels cuda
// RUN: sed -z 's/ \\\n */ /g' %t/omp-target.c | FileCheck %s
// RUN: %verdicts %s --emit=omp-target --cost-model=off
#include "data.h"

#define SIZE 100000
#define ROWS 30
static double big[SIZE], grid[ROWS + 2][8], table[50];

static void part_of_an_array(void) {
  // CHECK: map(tofrom: big[5000:1000])
  for (int i = 5000; i < 6000; i++) big[i] += i;
  // CHECK: map(from: big[0:SIZE])
  for (int i = SIZE - 1; i >= 0; i--) big[i] = i % 9;
  // CHECK: map(tofrom: big[10:89])
  for (int i = 10; i < 100; i += 4) big[i] = 0;
  // CHECK: map(from: grid[1:ROWS])
  for (int i = 1; i <= ROWS; i++)
    for (int j = 0; j < 8; j++) grid[i][j] = i + j;
  // CHECK: map(tofrom: grid[1:ROWS])
  for (int i = 1; i <= ROWS; i++)
    for (int j = 1; j < 8; j++) grid[i][j] = i - j;
}

static void stencil(int n, const double *restrict a, double *restrict b) {
  // CHECK: map(to: a[0:n]) map(from: b[1:n - 2]) if(target: n > 2)
  for (int i = 1; i < n - 1; i++) b[i] = a[i - 1] + a[i + 1];
}

static void tests_of_the_index(int n, const double *restrict a, double *restrict b) {
  // CHECK: map(to: a[0:{{.*}}n{{.*}}]) map(from: b[0:n])
  for (int i = 0; i < n; i++) b[i] = (i > 0 ? a[i - 1] : 0) + (i + 1 < n ? a[i + 1] : 0) + a[i];
  // CHECK: map(to: a[0:n]) map(from: b[0:n])
  for (int i = 0; i < n; i++) b[i] = a[(i + 1) % n] - a[(i + n - 1) % n] + a[i];
}

static void tests_of_the_data(int n, const double *restrict a, double *restrict b) {
  // CHECK: map(to: a[0:n]) map(from: b[0:n])
  for (int i = 0; i < n; i++)
    if (a[i] > 0) b[i] = 1; else b[i] = -1;
  // CHECK: map(to: a[0:n]) map(tofrom: b[0:n])
  for (int i = 0; i < n; i++)
    if (a[i] > 5) b[i] = a[i];
  // CHECK: table[0:50]
  for (int i = 0; i < n; i++) b[i] += table[(int)fabs(a[i])];
}

static void every_case(int n, const double *restrict a, double *restrict b) {
  // CHECK: map(to: a[0:n]) map(from: b[0:n])
  for (int i = 0; i < n; i++)
    switch ((int)a[i]) {
    case 0: b[i] = 1; break;
    case 1:
    default: b[i] = 2;
    }
}

static void size_from_a_helper(int n) {
  double *a = doubles(n), *b = doubles(n);
  // CHECK: map(to: a[0:n]) map(tofrom: b[0:n])
  for (int i = 0; i < n; i++)
    if (a[i] > 0) b[i] = 1;
  show(b, n);
}

static void shorter_than_the_loop(const double *restrict a, double *restrict few) {
  // CHECK: few[few_first:few_end - few_first]
  for (int i = 0; i < 100; i++) // is: parallel forall
    if (a[i] > 99 || i == 0) few[i] = 0;
}

static void optional(int n, double *restrict b, const double *restrict weights) {
  // CHECK: weights[0:(weights != 0 ? n : 0)]
  for (int i = 0; i < n; i++) b[i] *= weights ? weights[i] : 2;
}

static void padded(int rows, int columns, int stride, double *p) {
  // CHECK: map(tofrom: p[0:
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns; j++) p[i * stride + j] = i + j;
  // CHECK: map(from: p[0:(long)rows * columns])
  for (int i = 0; i < rows; i++)
    for (int j = 0; j < columns; j++) p[i * columns + j] = i - j;
}

static void variable_length(int n, int m, double v[n][m]) {
  // CHECK: map(from: v[0:n])
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) v[i][j] = i * j;
}

struct view { int n; double scale; };

static void bound_in_a_struct(const struct view *view, double *restrict b) {
  // CHECK: map(to: view[0:1]) map(tofrom: b[0:view->n])
  for (int i = 0; i < view->n; i++) b[i] *= view->scale;
}

int main(int argc, char **argv) {
  int n = 300 * argc;
  if (n < 3) return 1;
  double *a = malloc(n * sizeof *a), *b = malloc(n * sizeof *b), *p = doubles(9 * 13 + 7);
  fill(a, n), fill(b, n), fill(table, 50), fill(grid[0], 8 * (ROWS + 2));
  part_of_an_array(), show(big, SIZE), show(grid[0], 8 * (ROWS + 2));
  stencil(n, a, b), stencil(1, NULL, NULL), stencil(-4, a, b), show(b, n);
  tests_of_the_index(n, a, b), tests_of_the_index(1, a, b), show(b, n);
  tests_of_the_data(n, a, b), show(b, n);
  every_case(n, a, b), show(b, n);
  size_from_a_helper(n);
  shorter_than_the_loop(a, doubles(1));
  optional(n, b, a), optional(n, b, NULL), show(b, n);
  padded(10, 7, 13, p), padded(10, 0, 13, p), padded(-2, -3, 1, p), show(p, 9 * 13 + 7);
  variable_length(20 * argc, 15 * argc, (void *)b), show(b, n);
  bound_in_a_struct(&(struct view){n, 2}, b), show(b, n);
}
