// Ranges that depend on data are measured by a dry run. Each array is exactly as long as its use.
// RUN: %verdicts %s --emit=omp-target --cost-model=off
// RUN: check-rewrite %s %t
// RUN: FileCheck %s --input-file=%t/omp-target.c
#include "data.h"

enum { Rows = 200, Columns = 23 };

// CHECK-LABEL: void product(
// CHECK: long x_first = 0, x_end = 0;
// CHECK: PW_COVER(x_first, x_end, column[k]);
// CHECK: x[x_first:x_end - x_first]
void product(int rows, const int *start, const int *column, const double *x, double *y) {
  int r, k;
  for (r = 0; r < rows; r++) { // is: parallel forall guarded
    double sum = 0;
    for (k = start[r]; k < start[r + 1]; k++) sum += x[column[k]];
    y[r] = sum;
  }
}

void transposed(int rows, const int *start, const int *column, const double *x, double *y) {
  for (int r = 0; r < rows; r++) // is: parallel sparse-reduction guarded
    for (int k = start[r], c; k < start[r + 1]; k++) {
      c = column[k];
      if (c < 3) continue;
      y[c - 3] += x[r];
    }
}

// A negative neighbour means that there is none.
void neighbours(int n, const int *restrict next, const double *restrict in, double *restrict out) {
  for (int i = 0; i < n; i++) { // is: parallel forall
    int other = next[i] - 5, twice = 2 * other;
    out[i] = other >= 0 && twice < 20 ? in[twice] : -1;
  }
}

void tested_then_written(int n, double *restrict a, double *restrict few) {
  for (int i = 0; i < n; i++) // is: parallel forall
    if (a[i] > 100) {
      a[i] = 0;
      few[i] = 1;
    }
}

void written_then_used(int n, int *restrict index, const double *restrict in, double *restrict out) {
  for (int i = 0; i < n; i++) { // is: parallel forall declined:unknown-range
    index[i] = index[i] % 2;
    out[i] = in[index[i]];
  }
}

// If `cleared` is `first`, a dry run would follow indices that the loop never sees.
void stale(int n, int *cleared, const int *first, const short *second, const double *in, double *out) {
  for (int i = 0; i < n; i++) { // is: unknown may-overlap
    cleared[i] = 0;
    out[i] = in[second[first[i]]];
  }
}

int main(int argc, char **argv) {
  int *start = malloc((Rows + 1) * sizeof *start);
  start[0] = 0;
  for (int r = 0; r < Rows; r++) start[r + 1] = start[r] + r % 5;
  int *column = malloc(start[Rows] * sizeof *column);
  for (int k = 0; k < start[Rows]; k++) column[k] = k * 7 % Columns;
  double *x = doubles(Columns), *y = doubles(Rows), *z = doubles(Columns - 3), *w = doubles(19);

  product(Rows, start, column, x, y), product(1, start, NULL, NULL, y), show(y, Rows);
  product(Rows, start, column, y, y), show(y, Rows);
  transposed(Rows, start, column, y, z), transposed(9, start, column, z, z), show(z, Columns - 3);
  neighbours(Rows, column, w, y), show(y, Rows);
  y[4] = 101;
  tested_then_written(Rows, y, z), show(z, Columns - 3);
  written_then_used(Rows, column, doubles(2), y), show(y, Rows);
}
