// RUN: check-rewrite %s %t
// RUN: FileCheck %s --input-file=%t/omp-target.c
// RUN: FileCheck %s --input-file=%t/acc.c --check-prefix=ACC
// RUN: PWADVISE_FLAGS=--cost=launch-us=0.001,copy-us=0.001,reduction-us=0.001 COST_MODEL=on \
// RUN:   check-rewrite %s %t.weighed omp omp-target cuda
#include "data.h"
#include <string.h>

// Any caller may have no region, so the kernel keeps its clauses.
// CHECK-LABEL: void smooth(
// CHECK: map(to: u[0:n]) map(from: v[1:n - 2])
void smooth(int n, const double *u, double *v) {
  for (int i = 1; i < n - 1; i++) v[i] = floor(u[i - 1] + u[i + 1]) / 2;
}

// CHECK-LABEL: void swapped(
// CHECK: #pragma omp target data map(tofrom: u[0:n], v[0:n])
// CHECK-NEXT: if(steps > 0 && n > 2 && PW_DISJOINT(u, n, v, n))
// CHECK-NEXT: for (int t
// CHECK: if (t % 3 == 0)
// CHECK: #pragma omp target update from(u[n / 2:1])
// CHECK: u[0] = t;
// CHECK-NEXT: #pragma omp target update to(u[0:1])
// ACC-LABEL: void swapped(
// ACC: #pragma acc data copy(u[0:n], v[0:n])
// ACC: #pragma acc update self(u[n / 2:1]) if_present
static void swapped(int n, int steps, double *u, double *v) {
  for (int t = 0; t < steps; t++) {
    smooth(n, u, v);
    double *old = u;
    u = v;
    v = old;
    if (t % 3 == 0) printf("%g\n", u[n / 2]);
    u[0] = t;
  }
}

// CHECK-LABEL: double converge(
// CHECK: #pragma omp target enter data map(to: u[0:n]) map(alloc: next[0:n])
// CHECK: #pragma omp target exit data map(from: u[0:n]) map(release: next[0:n])
// CHECK-NEXT: return -1;
static double converge(int n, double *u) {
  double *next = malloc(n * sizeof *next), change = 1;
  for (int t = 0; change > 0; t++) {
    smooth(n, u, next);
    change = 0;
    for (int i = 1; i < n - 1; i++) {
      change = fmax(change, fabs(next[i] - u[i]));
      u[i] = next[i];
    }
    if (t == 4 && n > 20) return -1;
    if (t == 6) break;
  }
  free(next);
  return change;
}

// The second call overlaps, so it runs on the host while its array is resident.
static void falls_back(int n, int steps) {
  double *a = doubles(n + 1), *b = doubles(n);
  for (int t = 0; t < steps; t++) {
    smooth(n, a, b);
    smooth(n, a, a + 1);
    smooth(n, b, a);
  }
  show(a, n + 1), show(b, n);
}

// CHECK-LABEL: void grows(
// CHECK: realloc
// CHECK: #pragma omp target data
static void grows(int n) {
  double *a = doubles(n);
  for (int round = 0; round < 3; round++) {
    a = realloc(a, (n += 5) * sizeof *a);
    memset(a + n - 5, 0, 5 * sizeof *a);
    for (int t = 0; t < 3; t++) {
      for (int i = 0; i < n; i++) a[i] += t + i;
      memcpy(a, a + 2, 2 * sizeof *a);
    }
  }
  show(a, n), free(a);
}

// The kernels' sections differ, and move with k.
// CHECK-LABEL: void eliminate(
// CHECK: #pragma omp target data map(tofrom: a[
static void eliminate(int n, double *a) {
  for (int k = 0; k < n; k++) {
    for (int i = k + 1; i < n; i++) a[i * n + k] = floor(a[i * n + k] / 2);
    for (int i = k + 1; i < n; i++)
      for (int j = k + 1; j < n; j++) a[i * n + j] = fmod(a[i * n + j] - a[i * n + k] + a[k * n + j], 64);
  }
}

struct matrix { int rows, *start, *column; double *x, *y; };

// CHECK-LABEL: void product(
// CHECK: if (!PW_IS_RESIDENT(
static void product(const struct matrix *m) {
  for (int i = 0; i < m->rows; i++) {
    double sum = 0;
    for (int k = m->start[i]; k < m->start[i + 1]; k++) sum += m->x[m->column[k]];
    m->y[i] = sum;
  }
}

// CHECK-LABEL: void iterate(
// CHECK: PW_COVER(
// CHECK: #pragma omp target data
static void iterate(struct matrix *m, int steps) {
  for (int t = 0; t < steps; t++) {
    product(m);
    for (int i = 0; i < m->rows; i++) m->x[i] = floor(m->y[i] / 2);
    if (t == 1) show(m->x, m->rows);
  }
}

// The turns that are skipped would reach past the array.
static void skipping(int n, const int *wanted, double *a) {
  for (int t = 0; t < 3; t++) {
    if (!wanted[t]) continue;
    for (int i = 0; i < n; i++) a[t * n + i] += 1;
  }
}

// Clang 19 crashes on a region with both an `if` and a `?:` in a section.
// CHECK-LABEL: void either_way(
// CHECK-NOT: target data{{.*}}?
// CHECK: #pragma omp target {{(enter )?}}data{{[^?]*$}}
void either_way(int n, int k, int steps, double *a) {
  for (int t = 0; t < steps; t++) {
    for (int i = 0; i < n; i++) a[i] += 1;
    for (int i = 0; i < n; i++) a[i + k] /= 2;
  }
}

// The two rows need names of their own in an update, and are not there if the loops are empty.
// CHECK-LABEL: void neighbours(
// CHECK: double *rows_i_1_host = {{.*}} ? rows[i - 1] : 0;
// CHECK: double *rows_i_1_host_local = {{.*}} ? rows[i + 1] : 0;
static void neighbours(int n, int i, double **rows, const int *to) {
  double sum[40] = {0};
  for (int t = 0; t < 3; t++) {
    for (int j = 0; j < n; j++) sum[to[j]] = rows[i - 1][j] + rows[i + 1][j];
    for (int j = 0; j < 40; j++) sum[j] /= 2;
  }
  show(sum, 40);
}

int main(int argc, char **argv) {
  for (int n = argc; n < 40; n += 13) {
    double *u = doubles(n), *v = doubles(n), *a = doubles(n * n);
    smooth(n, u, v), swapped(n, 5, u, v), swapped(n, 4, u, u), swapped(n, argc - 1, NULL, NULL);
    printf("%g\n", converge(n, u)), show(u, n), show(v, n);
    skipping(n, (int[]){argc, 0, 0}, u), either_way(n / 2, -n / 4, 2, u + n / 2), show(u, n);
    double *rows[] = {u, NULL, v};
    int to[40] = {0};
    neighbours(n, argc, rows, to), neighbours(argc - 1, argc, NULL, to);
    falls_back(n, 3), grows(n), eliminate(n, a), show(a, n * n);
    struct matrix m;
    m.rows = n, m.start = malloc((n + 1) * sizeof(int)), m.column = malloc(2 * n * sizeof(int));
    m.x = doubles(n + 3), m.y = doubles(n);
    for (int i = 0; i <= n; i++) m.start[i] = 2 * i;
    for (int k = 0; k < 2 * n; k++) m.column[k] = k * 5 % (n + 3);
    iterate(&m, 4), product(&m), show(m.y, n);
  }
}
