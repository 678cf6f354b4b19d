// RUN: %verdicts %s --emit=omp-target --cost-model=off
// RUN: check-rewrite %s %t omp omp-target acc cuda
// RUN: FileCheck %s --input-file=%t/omp-target.c
// RUN: FileCheck %s --input-file=%t/omp-target.report --check-prefix=REPORT
// RUN: pwadvise %s --function=steep --emit=omp --cost-model=off -o /dev/null --format=json -- -I%inputs \
// RUN:   | tr -d ' \n' | FileCheck %s --check-prefix=JSON
#include "data.h"

#define N 140
#define M 270
static unsigned g[N][M], cube[20][24][70];

// CHECK-LABEL: void sweep(
// CHECK: if (
// CHECK: /* pwadvise: a wavefront of tiles, on which i + j rises */
// CHECK: #pragma omp target teams distribute
// CHECK: #pragma omp parallel
// CHECK: /* The old text, comments and all. */
// CHECK-NEXT: u[i * ld + j] = (u[(i - 1) * ld + j] + u[i * ld + j + 1]
// CHECK: sequential fallback
// REPORT: wavefront: the iterations with one value of 'i + j' are independent, if a run-time test
// REPORT: along (i, j), the distances of its dependences are (0, 1), (1, 0)
// REPORT: | i    0  1  2  3  4  5  6  7
// REPORT-NEXT: |   |  1  2  3  4  5  6  7  8
void sweep(int n, int m, int ld, double *u) {
  for (int i = 1; i < n; i++)       // is: wavefront wavefront guarded
    for (int j = 1; j < m - 1; j++) // is: wavefront wavefront guarded
      /* The old text, comments and all. */
      u[i * ld + j] = (u[(i - 1) * ld + j] + u[i * ld + j + 1] + u[i * ld + j - 1]) / 3;
}

// JSON: "transforms":["skewing","tiling"],"rewritten":true
// JSON-SAME: "wavefront":{"counters":["i","j"],"distances":{{\[}}["0","1"],["1","-3"]],"front":"4*i+j"}
static void steep(void) {
  for (int i = 1; i < N; i++)       // is: wavefront wavefront
    for (int j = 1; j < M - 3; j++) // is: wavefront wavefront
      g[i][j] += 3 * g[i - 1][j + 3] + g[i][j - 1] / 2;
}

static unsigned mix(unsigned x, unsigned y) { return (x ^ x >> 7) * 5 + y; }

// A descending loop, a prologue, a call, a temporary and a reduction.
static unsigned upwards(void) {
  unsigned total = 0, t;
  for (int i = N - 2; i >= 0; i--) { // is: wavefront wavefront
    unsigned *row = g[i];
    for (int j = 2; j < M; j += 2) { // is: wavefront wavefront
      t = mix(row[j - 2], g[i + 1][j]);
      if (t % 7 == 0) continue;
      row[j] = t;
      total += t;
    }
  }
  return total;
}

// The first of equal scores wins, as it does in order.
static void best_score(void) {
  unsigned best = 0;
  int where_i = -1, where_j = -1;
  for (int i = 1; i < N; i++)     // is: wavefront wavefront
    for (int j = 1; j < M; j++) { // is: wavefront wavefront
      g[i][j] = (g[i - 1][j] + 3 * g[i][j - 1] + g[i][j]) % 1000;
      if (g[i][j] > best) best = g[i][j], where_i = i, where_j = j;
    }
  printf("%u %d %d\n", best, where_i, where_j);
}

static void intervals(void) {
  for (int i = N - 2; i >= 0; i--)  // is: wavefront wavefront
    for (int j = i + 1; j < N; j++) // is: wavefront wavefront
      for (int k = i; k < j; k += 9) g[i][j] = mix(g[i][j], g[i][k] + g[k + 1][j]);
}

// REPORT: the iterations with one value of '2 * t + i + j' are independent
static void sweeps(int steps) {
  for (int t = 0; t < steps; t++)     // is: wavefront wavefront
    for (int i = 1; i < N - 1; i++)   // is: wavefront wavefront
      for (int j = 1; j < 100; j++) g[i][j] = mix(g[i - 1][j] + g[i + 1][j], g[i][j - 1]);
}

static void solid(void) {
  for (int i = 1; i < 20; i++) // is: wavefront wavefront
    for (int j = 1; j < 24; j++)
      for (int k = 1; k < 70; k++) cube[i][j][k] = mix(cube[i - 1][j][k] + i, cube[i][j - 1][k] + cube[i][j][k - 1] / 2);
}

// CHECK-LABEL: void shortest_paths(
// CHECK: #pragma omp target data
// CHECK: for (int k = 0;
// CHECK: the iterations before, at and after
static void shortest_paths(int n) {
  for (int k = 0; k < n; k++)   // is: sequential recurrence
    for (int i = 0; i < n; i++) // is: sequential recurrence
      for (int j = 0; j < n; j++) g[i][j] += g[i][k] * 3 + g[k][j];
}

// CHECK-LABEL: void near_misses(
// CHECK-NOT: pragma
static void near_misses(void) {
  unsigned carry = 1;
  for (int i = 1; i < N; i++) // is: sequential recurrence
    for (int j = 1; j < M; j++) g[i][j] = mix(g[i][j - 1], g[i - 1][M - 1]);
  for (int i = 1; i < N; i++) // is: sequential recurrence
    for (int j = 1; j < M; j++) g[i][j] = carry = mix(g[i - 1][j] + g[i][j - 1], carry);
}

// CHECK-LABEL: void digest(
static void digest(const unsigned *a, int n) {
  unsigned hash = 0;
  while (n-- > 0) hash = mix(hash, a[n]);
  printf("%u\n", hash);
}

int main(int argc, char **argv) {
  double *u = doubles(N * M);
  sweep(N, M, M, u), sweep(20, 30, 7, u), sweep(argc, 9, 9, NULL), sweep(9, argc, 9, NULL);
  printf("%.17g\n", u[N * M - 2]), show(u, N * M);
  for (int i = 0; i < N; i++)
    for (int j = 0; j < M; j++) g[i][j] = i * 31 + j * j;
  steep(), printf("%u\n", upwards()), best_score(), intervals(), sweeps(argc + 1), sweeps(argc - 1);
  solid(), shortest_paths(argc + 11), near_misses();
  digest(&g[0][0], N * M), digest(&cube[0][0][0], 20 * 24 * 70);
}
