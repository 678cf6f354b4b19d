// RUN: env PWADVISE_FLAGS=--tune check-rewrite %s %t omp omp-target acc cuda
// RUN: FileCheck %s --input-file=%t/omp-target.c --check-prefixes=ALL,DEVICE,TARGET
// RUN: FileCheck %s --input-file=%t/acc.c --check-prefixes=ALL,DEVICE,ACC
// RUN: FileCheck %s --input-file=%t/omp.c --check-prefixes=ALL,HOST
// RUN: env PWADVISE_FLAGS=--tune=solo check-rewrite %s %t.solo omp-target cuda
// RUN: FileCheck %s --input-file=%t.solo/omp-target.c --check-prefix=SOLO
// SOLO-NOT: {{_bins|_tile|_parts|omp parallel for reduction}}
#include "data.h"

enum { N = 67 };
static double a[N][N], b[N][N], c[N][N], v[N];

// ALL-LABEL: void strips(
// TARGET: each thread takes a column of 4 points
// TARGET: for (unsigned point_number = 0;
// ACC: collapse(2)
// ACC: num_workers(8)
static void strips(int rows, int columns) {
  for (int i = rows - 2; i > 0; i--)
    for (int j = 1; j < columns - 1; j += 2) b[i][j] = a[i - 1][j] + a[i][j + 1] + i - j;
}

// ALL-LABEL: double strides(
// TARGET: a few threads stride through all points
static double strides(int rows, int columns) {
  double largest = 0;
  for (int i = 0; i < rows; i++)
    for (int j = 1; j < columns; j++) {
      if (j == 5) continue;
      largest = fmax(largest, fabs(a[i][j] - b[i][j]));
      c[i][j] += a[i][j];
    }
  return largest;
}

// ALL-LABEL: void accumulator(
// ALL: c_value +=
// ALL: c[i][j] = c_value;
static void accumulator(int n, int depth) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      for (int k = 0; k < depth; k++) c[i][j] += a[i][k] * b[k][j];
}

// The store is the last line both of the kernel and of the region.
// ALL-LABEL: void accumulator_ends_region(
// DEVICE: c[i][j] = c_value;
// DEVICE: exit data
static void accumulator_ends_region(int n) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j <= i; j++)
      c[i][j] *= 0.5;
    for (int k = 0; k < n; k++) {
      for (int j = 0; j <= i; j++)
        c[i][j] += a[i][k] * a[j][k];
    }
  }
}

// Clang's lanes would share the array, and the total.
// ALL-LABEL: double in_memory(
// HOST-NOT: simd
static double in_memory(int n, double *restrict out, const double *restrict in) {
  for (int i = 0; i < n; i++) {
    double own[3] = {in[i], in[i + 1], 1};
    out[i] = own[i % 3];
  }
  double sum = 0;
  for (int i = 0; i < n; i++) {
    out[i] += in[i];
    sum += in[i] * in[i];
  }
  return sum;
}

typedef struct {
  double value[9];
} block;

// ALL-LABEL: void hidden_type(
// TARGET: __typeof__(&*p) p =
static void hidden_type(int n, block *p) {
  const int block = 3;
  for (int i = 0; i < n; i++)
    p[i].value[0] += block * p[i].value[1] + p[i].value[2] + p[i].value[3] + p[i].value[4];
}

// ALL-LABEL: void shared_row(
// TARGET: omp parallel for reduction(+: sum)
// ACC: acc loop vector reduction(+: sum)
// HOST: omp simd reduction(+: sum)
static void shared_row(int n) {
  for (int i = 0; i < n; i++) {
    double sum = v[i];
    for (int j = 0; j < n; j++) sum += a[i][j];
    v[i] = sum;
  }
}

// ALL-LABEL: void parts(
// TARGET: each warp sums a part of the inner loop
static void parts(int n) {
  for (int j = 0; j < n; j++) {
    double sum = j;
    for (int i = 0; i < n; i++) sum += a[i][j];
    v[j] -= sum;
  }
}

// ALL-LABEL: void no_inner_header(
// ALL-NOT: each warp sums
static void no_inner_header(int n) {
  for (int j = 0; j < n; j++) {
    double sum = j;
    int i = 0;
    while (i < n) sum += a[i][j], i++;
    v[j] -= sum;
  }
  for (int j = 0; j < n; j++) {
    double sum = j;
    int i = 0;
    for (; i < n; i++) sum += a[i][j];
    v[j] -= sum;
  }
}

// ALL-LABEL: void lanes(
// DEVICE: neighbouring threads share the inner loop
// HOST: schedule(dynamic, 64)
static void lanes(int n, const int *start, const double *restrict from, double *restrict to) {
  for (int i = 0; i < n; i++)
    for (int k = start[i]; k < start[i + 1]; k++) to[k % 7] += from[k] * i;
}

// Some subscripts are beyond a team's bins.
// ALL-LABEL: void bins(
// DEVICE: each team fills bins of its own
// ACC: create(total_store[0:
// ACC: __builtin_free(total_store);
// DEVICE: total_bins[{{.*}}][key[i]] += -0.5 * i + 2;
// DEVICE: total[key[i]] += -0.5 * i + 2;
static void bins(int n, const int *restrict key, double *restrict total) {
  for (int i = 0; i < n; i++) total[key[i]] += i % 5;
  for (int i = 0; i < n; i++)
    if (i % 3) total[key[i]] = total[key[i]] - 0.5 * i + 2;
    else { total[key[i] / 2]++;total[key[i] / 3]--; }
}

struct cell { double value[9]; };

// ALL-LABEL: void staging(
// TARGET: each team works on a copy of its elements
static void staging(int n, struct cell *cells) {
  for (int i = 1; i < n; i++)
    for (int d = 1; d < 9; d++) cells[i].value[d] += cells[i].value[d - 1];
}

// ALL-LABEL: void uneven(
// HOST: schedule(dynamic)
static void uneven(int n) {
  for (int i = 0; i < n; i++)
    for (int j = 1; j < i; j++) b[i][j] += b[i][j - 1];
}

// ALL-LABEL: int main(
int main(int argc, char **argv) {
  fill(*a, N * N);
  int start[N + 1], key[300];
  for (int i = 0; i <= N; i++) start[i] = i * i / 16;
  for (int i = 0; i < 300; i++) key[i] = i * i % 5000;
  double *from = doubles(N * N / 16), *total = doubles(5000);
  struct cell *cells = (struct cell *)doubles(9 * 300);

  accumulator_ends_region(9 / argc);
  show(*c, N * N);

  const int sizes[] = {N, 0, 1, 34};
  for (int turn = 0; turn < 4; turn++) {
    int n = sizes[turn] / argc;
    strips(n, N);
    printf("%g\n", strides(N, n));
    accumulator(N / 2, n);
    accumulator_ends_region(n / 2);
    shared_row(n);
    parts(n);
    no_inner_header(n);
    lanes(n, start, from, total);
    bins(4 * n, key, total);
    staging(4 * n, cells);
    printf("%g\n", in_memory(4 * n, total, from));
    block *blocks = (block *)doubles(9 * n);
    hidden_type(n, blocks), show((double *)blocks, 9 * n);
    uneven(n);
    show(*b, N * N), show(*c, N * N), show(v, N), show(total, 5000), show(cells->value, 9 * 300);
  }
}
