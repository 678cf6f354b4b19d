/* A dense linear system, solved by right-looking LU factorisation. The matrix is diagonally
 * dominant, so it needs no pivoting.
 *
 * usage: lu [unknowns]
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Overwrites a with U, and below the diagonal with L, whose own diagonal is 1. */
static void factor(int n, double *a) {
  for (int k = 0; k < n - 1; k++)
    for (int i = k + 1; i < n; i++) {
      a[i * n + k] /= a[k * n + k];
      for (int j = k + 1; j < n; j++)
        a[i * n + j] -= a[i * n + k] * a[k * n + j];
    }
}

/* Overwrites the right-hand side x with the solution. */
static void solve(int n, const double *a, double *x) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < i; j++)
      x[i] -= a[i * n + j] * x[j];
  for (int i = n - 1; i >= 0; i--) {
    for (int j = i + 1; j < n; j++)
      x[i] -= a[i * n + j] * x[j];
    x[i] /= a[i * n + i];
  }
}

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 2048;
  if (n < 1 || n > 40000) {
    fprintf(stderr, "usage: lu [unknowns, 1 to 40000]\n");
    return 2;
  }

  double *a = calloc((size_t)n * n, sizeof(double));
  double *x = calloc(n, sizeof(double));
  if (!a || !x) {
    fprintf(stderr, "lu: out of memory\n");
    return 1;
  }

  /* The right-hand side is the sum of each row, so every unknown is 1. */
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      a[i * n + j] = i == j ? n : (i * j + 7 * i + 13 * j) % 101 / 101.0;
      x[i] += a[i * n + j];
    }

  factor(n, a);
  solve(n, a, x);

  double log_determinant = 0.0, error = 0.0;
  for (int i = 0; i < n; i++) {
    log_determinant += log(a[i * n + i]);
    error = fmax(error, isnan(x[i]) ? 1.0 : fabs(x[i] - 1.0));
  }

  /* The checksum is an integer, so that one wrong entry is not lost in the rounding of a sum. */
  unsigned long checksum = 0;
  for (int e = 0; e < n * n; e++)
    checksum += (unsigned long)(fabs(a[e]) * 1e12) * (e + 1);

  printf("%d unknowns, %s\n", n, error < 1e-9 ? "solved" : "not solved");
  printf("log determinant  %.8f\n", log_determinant);
  printf("last pivot       %.12f\n", a[n * n - 1]);
  printf("checksum         %lu\n", checksum);

  free(a);
  free(x);
  return 0;
}
