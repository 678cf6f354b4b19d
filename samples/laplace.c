/* The electric potential in a square box with one live wall: Laplace's equation, solved by Jacobi
 * iteration until no point changes by more than a tolerance.
 *
 * usage: laplace [most iterations]
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#ifndef N
#define N 512 /* interior points per side */
#endif
#define TOLERANCE 0.02
#define PI 3.14159265358979323846

static double phi[N + 2][N + 2];
static double next[N + 2][N + 2];

int main(int argc, char **argv) {
  int limit = argc > 1 ? atoi(argv[1]) : 10000;

  /* The top wall carries half a sine wave; the other three are earthed. */
  for (int j = 0; j < N + 2; j++)
    phi[0][j] = 100.0 * sin(PI * j / (N + 1));

  int iterations = 0;
  double change = INFINITY;
  while (change > TOLERANCE && iterations < limit) {
    for (int i = 1; i <= N; i++)
      for (int j = 1; j <= N; j++)
        next[i][j] = 0.25 * (phi[i - 1][j] + phi[i + 1][j] + phi[i][j - 1] + phi[i][j + 1]);

    change = 0.0;
    for (int i = 1; i <= N; i++)
      for (int j = 1; j <= N; j++) {
        change = fmax(change, fabs(next[i][j] - phi[i][j]));
        phi[i][j] = next[i][j];
      }

    iterations++;
  }

  double total = 0.0;
  for (int i = 1; i <= N; i++)
    for (int j = 1; j <= N; j++)
      total += phi[i][j];

  printf("%s after %d iterations\n", change > TOLERANCE ? "stopped" : "converged", iterations);
  printf("last change     %.10f\n", change);
  printf("mean potential  %.10f\n", total / N / N);
  printf("near the wall   %.10f\n", phi[2][N / 2]);
  return 0;
}
