// RUN: %verdicts %s --emit=omp-target --cost-model=off
// RUN: check-rewrite %s %t
// RUN: FileCheck %s --input-file=%t/omp-target.c
#include "data.h"

struct matrix { int rows, columns; double **at; };

// CHECK-LABEL: void smooth(
// CHECK: pw_rows_apart(&{{a|b}}_rows, &{{a|b}}_rows)
// CHECK: PW_ROWS_TO_DEVICE(
// CHECK: b_device[i][j] =
static void smooth(int n, int m, double **a, double **b) {
  for (int i = 1; i < n - 1; i++) // is: parallel forall guarded
    for (int j = 1; j < m; j++)
      b[i][j] = a[i - 1][j] + a[i + 1][j] - a[i][j - 1];
}

static double lower_sum(int n, double *const *a) {
  double s = 0;
  for (int i = 0; i < n; i++) { // is: parallel scalar-reduction
    const double *row = a[i];
    for (int j = 0; j <= i; j++) s += row[j];
  }
  return s;
}

static void times(const struct matrix *m, const double *x, double *y) {
  for (int i = 0; i < m->rows; i++) { // is: parallel forall guarded
    y[i] = 0;
    for (int j = 0; j < m->columns; j++) y[i] += m->at[i][j] * x[j];
  }
}

static void exchange(int n, double **a) {
  for (int i = 1; i < n; i++) { // is: sequential recurrence
    double *row = a[i];
    a[i] = a[i - 1], a[i - 1] = row;
  }
}

// The table is optional, so no dry run may read it unless it is there.
static void optional(int n, double *weight, double **rows) {
  for (int i = 0; i < n; i++) {
    if (weight[i] > 100) rows[i][0] += 1;
    weight[i] /= 2;
  }
}

enum layout { Apart, Slab, Shared, Triangle };

static double **matrix(int n, int m, enum layout layout) {
  double **a = malloc(n * sizeof *a), *slab = doubles(n * m);
  for (int i = 0; i < n; i++)
    a[i] = layout == Slab ? slab + i * m : layout == Shared ? slab + i / 2 * m
         : doubles(layout == Apart ? m : i + 1);
  return a;
}

int main(int argc, char **argv) {
  for (enum layout layout = Apart; layout <= Shared; layout++) {
    double **a = matrix(20, 9, layout), **b = matrix(20, 9, layout), *y = doubles(20);
    smooth(20, 9, a, b), smooth(20, 9, a, a), smooth(argc, 9, NULL, NULL);
    exchange(20, b), smooth(20, 9, b, a);
    times(&(struct matrix){20, 9, a}, b[3], y), show(y, 20);
    for (int i = 0; i < 20; i++) show(a[i], 9), show(b[i], 9);
  }
  double *weight = doubles(20), **table = argc > 1 ? malloc(20 * sizeof *table) : NULL;
  optional(20, weight, table), show(weight, 20);
  printf("%g\n", lower_sum(20, matrix(20, 0, Triangle)));
}
