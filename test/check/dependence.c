// RUN: %defects %s
#include <omp.h>
#include <string.h>

void flow(int n, double *a) {
#pragma omp parallel for // finds: error race-dependence
  for (int i = 1; i < n; i++) a[i] = a[i - 1] + 1;
}

void anti(int n, double *a) {
#pragma acc parallel loop copy(a[0:n]) // finds: error race-dependence
  for (int i = 0; i < n - 1; i++) a[i] = a[i + 1];
}

void uneven(int n, double *a) {
#pragma omp parallel for // finds: error race-dependence
  for (int i = 0; i < n; i++) a[2 * i + 1] = a[i];
}

void halves(int n, double *a) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) a[2 * i] = a[2 * i + 1];
#pragma omp parallel for
  for (int i = 0; i < n; i++) a[i] = a[n + i];
}

void some_offsets(int n, int k, double *a) {
#pragma omp parallel for // finds: warning race-dependence
  for (int i = 0; i < n; i++) a[i] = a[i + k];
  if (k < n) return;
#pragma omp parallel for
  for (int i = 0; i < n; i++) a[i] = a[i + k];
}

void pointers_are_trusted(int n, double *a, double *b) {
#pragma omp parallel for
  for (int i = 1; i < n; i++) a[i] = b[i - 1];
}

void rows(int n, int m, int stride, double *a) {
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 1; j < m; j++) a[i * stride + j] = a[i * stride + j - 1];
#pragma omp parallel for // finds: error race-dependence
  for (int i = 1; i < n; i++)
    for (int j = 0; j < m; j++) a[i * m + j] = a[(i - 1) * m + j];
#pragma omp parallel for // finds: error race-dependence
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= m; j++) a[i * m + j] = i;
#pragma omp parallel for // finds: remark not-modelled
  for (int k = 0; k < n * m; k++) a[k / m * stride + k % m] = k;
}

double grid[50][50];

void into_the_last_row(void) {
#pragma omp parallel for // finds: error race-dependence
  for (int i = 1; i < 50; i++)
    for (int j = 0; j < 50; j++) grid[i][j] += grid[i][j - 1]; // finds: warning map-out-of-bounds
}

// The second loop would start past the row, but its one caller leaves it empty.
static void remainder_of_rows(int done, int n, int m) {
#pragma omp parallel for
  for (int i = 0; i < 50; i++) {
    for (int j = 0; j < done; j++) grid[i][j] = 0;
    for (int j = done; j < (n < m ? n : m); j++) grid[i][j] = 1;
  }
}

void whole_rows(void) { remainder_of_rows(50, 50, 50); }

void collapsed(void) {
#pragma omp parallel for
  for (int i = 0; i < 50; i++)
    for (int j = 1; j < 50; j++) grid[i][j] += grid[i][j - 1];
#pragma omp parallel for collapse(2) // finds: error race-dependence
  for (int i = 0; i < 50; i++)
    for (int j = 1; j < 50; j++) grid[i][j] += grid[i][j - 1];
}

void indirect(int n, const int *to, const int *start, double *a) {
#pragma omp parallel for // finds: warning race-dependence
  for (int i = 0; i < n; i++) a[to[i]] = i;
#pragma omp parallel for
  /* pwadvise: assume distinct(to) */
  for (int i = 0; i < n; i++) a[to[i]] = i;
#pragma omp parallel for // finds: remark not-modelled
  for (int i = 0; i < n; i++)
    for (int k = start[i]; k < start[i + 1]; k++) a[k] *= 2;
}

static void shift(double *a, int i) { a[i] = a[i - 1]; }

void through_calls(int n, int m, double *a, double **table) {
#pragma omp parallel for // finds: error race-dependence
  for (int i = 1; i < n; i++) shift(a, i);
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 1; j < m; j++) shift(table[i], j);
#pragma omp parallel for
  for (int i = 0; i < n; i++) memset(a + 8 * i, 0, 8 * sizeof *a);
#pragma omp parallel for // finds: error race-dependence
  for (int i = 0; i < n; i++) memset(a + 8 * i, 0, 9 * sizeof *a);
}

void lanes(int n, double *a) {
#pragma omp simd // finds: error race-dependence
  for (int i = 1; i < n; i++) a[i] = a[i - 1];
#pragma omp simd
  for (int i = 1; i < n; i++) a[i - 1] = a[i];
#pragma omp simd safelen(8)
  for (int i = 8; i < n; i++) a[i] = a[i - 8];
#pragma omp simd safelen(16) // finds: error race-dependence fix
  for (int i = 8; i < n; i++) a[i] = a[i - 8];
#pragma omp parallel for simd safelen(8) // finds: error race-dependence
  for (int i = 8; i < n; i++) a[i] = a[i - 8];
}

void in_order(int n, double *a) {
#pragma omp parallel for ordered
  for (int i = 1; i < n; i++) {
#pragma omp ordered
    a[i] = a[i - 1] + 1;
  }
#pragma omp parallel for ordered // finds: error race-dependence
  for (int i = 1; i < n; i++) a[i] = a[i - 1] + 1;
#pragma omp parallel for ordered(1)
  for (int i = 1; i < n; i++) {
#pragma omp ordered depend(sink: i - 1) // finds: remark not-modelled
    a[i] = a[i - 1] + 1;
#pragma omp ordered depend(source) // finds: remark not-modelled
  }
}

void one_thread(int n, double *a) {
#pragma omp parallel for num_threads(1)
  for (int i = 1; i < n; i++) a[i] = a[i - 1];
#pragma omp parallel for if(0)
  for (int i = 1; i < n; i++) a[i] = a[i - 1];
#pragma acc parallel loop seq copy(a[0:n])
  for (int i = 1; i < n; i++) a[i] = a[i - 1];
#pragma acc kernels loop copy(a[0:n])
  for (int i = 1; i < n; i++) a[i] = a[i - 1];
#pragma acc kernels loop independent copy(a[0:n]) // finds: error race-dependence
  for (int i = 1; i < n; i++) a[i] = a[i - 1];
}

void orphan(int n, double *a) {
  double t;
#pragma omp for
  for (int i = 0; i < n; i++) t = a[i], a[i] = t * t;
#pragma omp for // finds: error race-dependence
  for (int i = 1; i < n; i++) a[i] = a[i - 1];
}

int may_have_one_writer(int n) {
  int root = -1;
#pragma omp parallel for // finds: warning race-dependence
  for (int i = 0; i < n; i++)
    if (i * i == 49) root = i;
  return root;
}
