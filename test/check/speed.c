// RUN: %defects %s
#include <omp.h>

void ranges(int n, double *a, const double *b, const double *idle) {
#pragma omp target teams distribute parallel for map(a[0:4 * n]) map(to: b[0:n + 2]) // finds: warning perf-range fix
  for (int i = 0; i < n; i++) a[i] += b[i];
#pragma acc parallel loop copy(a[0:n]) copyin(b[0:n], idle[0:n]) // finds: warning perf-unused fix
  for (int i = 0; i < n; i++) a[i] += b[i];
}

void repeats(int n, int steps, double *a, const double *b) {
  for (int t = 0; t < steps; t++) { // finds: warning perf-repeated-copy fix
#pragma omp target teams distribute parallel for map(a[0:n]) map(to: b[0:n])
    for (int i = 0; i < n; i++) a[i] += b[i];
  }
  for (int t = 0; t < steps; t++) {
#pragma acc parallel loop copy(a[0:n])
    for (int i = 0; i < n; i++) a[i] += 1;
    a[0] = a[n - 1];
  }
  for (int t = 0; t < steps; t++) {
#pragma omp target teams distribute parallel for map(a[t * n:n])
    for (int i = 0; i < n; i++) a[t * n + i] += 1;
  }
}

void teams(int n, double *a) {
#pragma omp target parallel for map(a[0:n]) // finds: warning perf-no-teams fix
  for (int i = 0; i < n; i++) a[i]++;
#pragma omp target map(a[0:n]) // finds: warning perf-no-teams fix
#pragma omp parallel for
  for (int i = 0; i < n; i++) a[i]++;
#pragma omp target map(a[0:n]) // finds: warning perf-no-teams
  for (int i = 0; i < n; i++) a[i]++;
#pragma omp target map(a[0:n])
  for (int i = 1; i < n; i++) a[i] += a[i - 1];
#pragma omp target parallel for map(a[0:16])
  for (int i = 0; i < 16; i++) a[i]++;
}

double sharing(int n, double *a, const double *b) {
  double s = 0;
#pragma omp parallel // finds: warning perf-no-worksharing fix, error race-region
  for (int i = 0; i < n; i++) a[i] = b[i];
#pragma omp parallel reduction(+: s) // finds: warning perf-no-worksharing fix
  {
    for (int i = 0; i < n; i++) s += b[i];
  }
#pragma acc parallel copy(a[0:n]) // finds: warning perf-no-worksharing fix
  for (int i = 0; i < n; i++) a[i] = 0;
#pragma omp parallel
  for (int i = omp_get_thread_num(); i < n; i += omp_get_num_threads()) a[i] = 0;
  return s;
}

void nests(int n, int m, double *a) {
#pragma omp target teams distribute parallel for map(a[0:n * m]) // finds: warning perf-collapse fix
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) a[i * m + j] = 0;
#pragma omp target teams distribute parallel for map(a[0:n * m])
  for (int i = 0; i < n; i++)
    for (int j = 1; j < m; j++) a[i * m + j] += a[i * m + j - 1];
#pragma omp target teams distribute parallel for map(a[0:n * 3])
  for (int i = 0; i < n; i++)
    for (int j = 0; j < 3; j++) a[i * 3 + j] = 0;
#pragma omp parallel for
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) a[i * m + j] = 0;
#pragma omp parallel for // finds: warning perf-collapse fix
  for (int i = 0; i < 2; i++)
    for (int j = 0; j < m; j++) a[i * m + j] = 0;
}

double grid[500][500], other[500][500];

void strides(void) {
#pragma omp target teams distribute parallel for collapse(2) // finds: warning perf-stride
  for (int j = 0; j < 500; j++)
    for (int i = 0; i < 500; i++) grid[i][j] += other[i][j];
#pragma acc parallel loop gang
  for (int j = 0; j < 500; j++)
#pragma acc loop vector // finds: warning perf-stride
    for (int i = 0; i < 500; i++) grid[i][j] = 0;
#pragma omp target teams distribute parallel for collapse(2)
  for (int i = 0; i < 500; i++)
    for (int j = 0; j < 500; j++) grid[i][j] = other[j][i];
}

// A region around these loops would map an array that may not exist, or undo 'always'.
void repeats_for_a_reason(int n, int steps, int has_b, double *a, double *b) {
  for (int t = 0; t < steps; t++) // finds: warning perf-repeated-copy
    if (has_b) {
#pragma omp target teams distribute parallel for map(b[0:n])
      for (int i = 0; i < n; i++) b[i] += 1;
    }
  for (int t = 0; t < steps; t++) { // finds: warning perf-repeated-copy
#pragma omp target teams distribute parallel for map(a[0:n]) device(t % 2)
    for (int i = 0; i < n; i++) a[i] += 1;
  }
}

static double work[100];
#pragma omp threadprivate(work)

void each_fills_its_own(void) {
#pragma omp parallel
  for (int i = 0; i < 100; i++) work[i] = 0;
}
