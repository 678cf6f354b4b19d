/* Heat spreading through a square plate whose edges are held at zero: the explicit
 * finite-difference scheme for du/dt = alpha * (d2u/dx2 + d2u/dy2).
 *
 * usage: heat [points per side] [time steps]
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define PI 3.14159265358979323846

/* One time step; r is alpha * dt / dx^2. */
static void step(int n, double r, const double *u, double *next) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      next[i * n + j] = u[i * n + j] + r * (u[(i - 1) * n + j] + u[(i + 1) * n + j] +
                                            u[i * n + j - 1] + u[i * n + j + 1] -
                                            4.0 * u[i * n + j]);
}

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 2048;
  int steps = argc > 2 ? atoi(argv[2]) : 100;
  if (n < 3 || n > 40000 || steps < 0) {
    fprintf(stderr, "usage: heat [points per side, 3 to 40000] [time steps]\n");
    return 2;
  }

  const double alpha = 1.0, r = 0.2;
  const double dx = 1.0 / (n - 1);
  const double dt = r * dx * dx / alpha;

  double *u = calloc((size_t)n * n, sizeof(double));
  double *next = calloc((size_t)n * n, sizeof(double));
  if (!u || !next) {
    fprintf(stderr, "heat: out of memory\n");
    return 1;
  }

  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      u[i * n + j] = 100.0 * sin(PI * i * dx) * sin(PI * j * dx);

  for (int t = 0; t < steps; t++) {
    step(n, r, u, next);
    double *swap = u;
    u = next;
    next = swap;
  }

  double total = 0.0;
  for (int i = 0; i < n * n; i++)
    total += u[i];

  /* This starting shape keeps its form and decays exponentially. */
  double middle = sin(PI * (n / 2) * dx);
  double exact = 100.0 * middle * middle * exp(-2.0 * PI * PI * alpha * dt * steps);

  printf("%d x %d points, %d steps\n", n, n, steps);
  printf("mean temperature    %.10f\n", total / n / n);
  printf("centre temperature  %.10f\n", u[n / 2 * n + n / 2]);
  printf("exact solution      %.10f\n", exact);

  free(u);
  free(next);
  return 0;
}
