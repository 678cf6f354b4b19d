// RUN: %verdicts %s
// RUN: check-rewrite %s %t omp omp-target acc cuda
#include "data.h"

#define STEP 4
enum { N = 600, R = 20 };
static double a[N], m[R][R];
static int perm[N];
static struct { double x, y; } points[N];

static void affine(void) {
  for (int i = 0; i < N - 1; i += 2) a[i] = a[i + 1];            // is: parallel forall
  for (int i = N - 1; i >= N / 2; i--) a[i] += a[N - 1 - i];     // is: parallel forall
  for (int i = 0; i < N - 3; i = i + STEP) a[i] += a[i + 3];     // is: parallel forall
  for (int i = 0; i < N - 4; i = i + STEP) a[i] += a[i + 4];     // is: sequential recurrence
  for (int i = 0; i != N / 3; ++i) a[3 * i] = a[3 * i + 2];      // is: parallel forall
  for (int i = 1; i < N; i++) a[i] += a[0];                      // is: parallel forall
  for (int i = 0; i < N; i++) a[i] = a[5] + 1;                   // is: sequential recurrence
  for (int i = 1; i < N; i++) if (i % 2) a[i] = a[i - 1];        // is: parallel forall
  for (int i = 1; i < N; i++) { int k = i - 1; a[i] -= a[k] / 4; } // is: sequential recurrence
  for (int i = 1; i < N; i++) points[i].x = points[i - 1].y + i; // is: parallel forall
  for (int i = 0; i < N; i++) a[perm[i]] = i;                    // is: parallel sparse-forall guarded
  for (int i = 0; i < R; i++)                                    // is: parallel forall
    for (int j = 0; j < i; j++) m[i][j] = m[j][i];
  for (int i = 0; i < R; i++)                                    // is: sequential recurrence
    for (int j = 0; j < R; j++) m[i][j] = m[j][i] + 1;
}

static void shift(double *p, int n, int k) {
  for (int i = 0; i < n; i++) p[i] = p[i + k] + 1; // is: parallel forall guarded
}

static void linearised(double *p, int rows, int columns, int stride) {
  for (int i = 0; i < rows; i++) // is: parallel forall
    for (int j = 0; j < columns; j++) p[i * columns + j] += i;
  for (int i = 0; i < rows; i++) // is: parallel forall guarded
    for (int j = 0; j < columns; j++) p[i * stride + j] = p[i * stride + j] / 2 + i;
  for (int i = 1; i < rows; i++) // is: sequential recurrence
    for (int j = 0; j < columns; j++) // is: parallel forall
      p[i * columns + j] -= p[(i - 1) * columns + j];
  for (int i = 0; i < rows; i++) // is: sequential recurrence
    for (int j = 0; j <= columns; j++) p[i * columns + j] = j;
}

static void three_dimensions(double *p, int nx, int ny, int nz) {
  for (int i = 0; i < nx; i++) // is: parallel forall
    for (int j = 0; j < ny; j++)
      for (int k = 0; k < nz; k++) p[(i * ny + j) * nz + k] += i - j + k;
}

static void interleaved(double *p, int n, int m) {
  for (int i = 0; i < n; i++) // is: parallel forall
    for (int j = 0; j < m; j++)
      for (int k = 0; k < 3; k++) p[(i * m + j) * 3 + k] += k;
  for (int i = 1; i < n - 1; i++) // is: parallel forall
    for (int j = 1 + (i & 1); j < n - 1; j += 2) p[i * n + j] = p[(i - 1) * n + j] + p[i * n + j + 1];
}

static void wrapping(double *p, unsigned n, size_t size, int first) {
  for (unsigned i = 0; i < n; i++) p[i] += 1;               // is: parallel forall
  for (size_t i = size; i > 0; i--) p[i - 1] += 1;          // is: parallel forall
  for (size_t i = 1; i < size - 1; i++) p[i] += 1;          // is: parallel forall guarded
  for (int i = first; i < n; i++) p[i] += 1;                // is: parallel forall guarded
  for (int i = 0; i < N; i++) p[(unsigned char)i] = i;      // is: parallel sparse-forall guarded
}

static void past_the_row(void) {
  for (int k = 0; k < R * R; k++) m[0][k] += 0; // is: unknown out-of-bounds
}

int main(int argc, char **argv) {
  fill(a, N), fill(m[0], R * R);
  for (int i = 0; i < N; i++) perm[i] = i * 7 % 101;
  affine(), show(a, N), show(m[0], R * R), show(&points[0].x, 2 * N);
  double *p = doubles(N);
  shift(p, 200, 300 * argc), shift(p, 200, argc), shift(p + 9, 200, -argc), show(p, N);
  linearised(p, 12, 17 * argc, 23 + argc), linearised(p, 12, 17, argc), show(p, N);
  three_dimensions(p, 5 * argc, 6 * argc, 20 * argc), show(p, N);
  interleaved(p, 9 * argc, 11 * argc), show(p, N);
  wrapping(p, N * argc, N * argc, argc), wrapping(p, 5, 1, -argc), show(p, N);
  if (argc > 1) past_the_row();
}
