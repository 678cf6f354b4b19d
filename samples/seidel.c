/* The Poisson equation -laplace(u) = 1 on the unit square, with u = 0 on its edges: Gauss-Seidel
 * relaxation from a rough guess. Each point takes the new values above it and to its left.
 *
 * usage: seidel [points per side] [sweeps]
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* One sweep, in place; h2 is the square of the spacing. */
static void sweep(int n, double h2, double *u) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      u[i * n + j] = 0.25 * (u[(i - 1) * n + j] + u[(i + 1) * n + j] + u[i * n + j - 1] +
                             u[i * n + j + 1] + h2);
}

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 4096;
  int sweeps = argc > 2 ? atoi(argv[2]) : 20;
  if (n < 3 || n > 40000 || sweeps < 0) {
    fprintf(stderr, "usage: seidel [points per side, 3 to 40000] [sweeps]\n");
    return 2;
  }

  const double h2 = 1.0 / (n - 1) / (n - 1);
  double *u = calloc((size_t)n * n, sizeof(double));
  if (!u) {
    fprintf(stderr, "seidel: out of memory\n");
    return 1;
  }

  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      u[i * n + j] = (i * j + 7 * i + 13 * j) % 101 / 101.0;

  for (int t = 0; t < sweeps; t++)
    sweep(n, h2, u);

  /* The checksum is an integer, so that one wrong point is not lost in the rounding of a sum. */
  double total = 0.0, residual = 0.0;
  unsigned long checksum = 0;
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++) {
      double r = h2 + u[(i - 1) * n + j] + u[(i + 1) * n + j] + u[i * n + j - 1] +
                 u[i * n + j + 1] - 4.0 * u[i * n + j];
      residual = fmax(residual, fabs(r));
      total += u[i * n + j];
      checksum += (unsigned long)(u[i * n + j] * 1e12) * (i * n + j);
    }

  printf("%d x %d points, %d sweeps\n", n, n, sweeps);
  printf("mean              %.10f\n", total / n / n);
  printf("centre            %.15f\n", u[n / 2 * n + n / 2]);
  printf("largest residual  %.12e\n", residual);
  printf("checksum          %lu\n", checksum);

  free(u);
  return 0;
}
