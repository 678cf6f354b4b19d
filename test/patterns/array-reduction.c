// RUN: %verdicts %s
// RUN: check-rewrite %s %t
// RUN: FileCheck %s --input-file=%t/omp.c --check-prefix=HOST
// RUN: FileCheck %s --input-file=%t/omp-target.c --check-prefix=TARGET
// RUN: FileCheck %s --input-file=%t/acc.c --check-prefix=ACC
#include "data.h"

enum { M = 60, N = 50 };
static double A[M][N], x[M], y[N], bins[16];

static void transposed_product(void) {
  // HOST: parallel for collapse(2) reduction(+: y)
  // TARGET: collapse(2) map(to: A[0:M], x[0:M])
  // TARGET: #pragma omp atomic update
  // ACC: #pragma acc atomic update
  for (int i = 0; i < M; i++)   // is: parallel array-reduction
    for (int j = 0; j < N; j++) // is: parallel forall
      y[j] += A[i][j] * x[i];
}

// A copy that is too large for a thread's stack would crash.
static void of_any_size(int m, int n, const double *restrict a, double *restrict sums) {
  // HOST: if ({{.*}}n <= 65536
  // HOST-NEXT: reduction(+: sums[0:n])
  for (int i = 0; i < m; i++) // is: parallel array-reduction
    for (int j = 0; j < n; j++)
      sums[j] = sums[j] - a[i * n + j];
}

static void one_element(int n, const double *restrict a, double *restrict total) {
  // TARGET: reduction(+: total[0:1])
  // ACC: reduction(+: total_local)
  for (int i = 0; i < n; i++) // is: parallel array-reduction
    *total += a[i];
}

static void histogram(void) {
  for (int i = 0; i < M; i++) // is: parallel sparse-reduction
    bins[(int)fabs(x[i])]++;
}

static void near_misses(void) {
  for (int i = 0; i < M; i++) // is: wavefront wavefront
    for (int j = 1; j < N; j++)
      y[j] += y[0] > 1e6 ? 0 : y[j - 1] / 1024;
  for (int i = 0; i < M; i++) // is: sequential recurrence
    for (int j = 0; j < N; j++)
      y[j] = y[j] / 2 + A[i][j];
}

int main(int argc, char **argv) {
  fill(A[0], M * N), fill(x, M), fill(y, N);
  transposed_product();
  of_any_size(M, N * argc, A[0], y);
  of_any_size(M, argc - 1, A[0], y);
  one_element(M, x, y + 3);
  histogram();
  show(y, N), show(bins, 16);
  near_misses();
  show(y, N);
}
