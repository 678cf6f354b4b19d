/* Heat spreading through a plate whose rows are shared out among MPI ranks. Each step exchanges one
 * row with each neighbour.
 *
 * usage: mpirun -n RANKS halo [points per side] [time steps]
 */
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>

#define PI 3.14159265358979323846

/* Rows 1 to `rows` are this rank's own; rows 0 and `rows + 1` are copies of its neighbours'. */
static void exchange(int rows, int n, double *u, int above, int below) {
  MPI_Request requests[4];
  MPI_Irecv(u, n, MPI_DOUBLE, above, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Irecv(u + (rows + 1) * n, n, MPI_DOUBLE, below, 1, MPI_COMM_WORLD, &requests[1]);
  MPI_Isend(u + rows * n, n, MPI_DOUBLE, below, 0, MPI_COMM_WORLD, &requests[2]);
  MPI_Isend(u + n, n, MPI_DOUBLE, above, 1, MPI_COMM_WORLD, &requests[3]);
  MPI_Waitall(4, requests, MPI_STATUSES_IGNORE);
}

static void step(int rows, int n, const double *u, double *next) {
  for (int i = 1; i <= rows; i++)
    for (int j = 1; j < n - 1; j++)
      next[i * n + j] = u[i * n + j] + 0.2 * (u[(i - 1) * n + j] + u[(i + 1) * n + j] +
                                              u[i * n + j - 1] + u[i * n + j + 1] -
                                              4.0 * u[i * n + j]);
}

int main(int argc, char **argv) {
  int rank, ranks;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  const int n = argc > 1 ? atoi(argv[1]) : 2048;
  const int steps = argc > 2 ? atoi(argv[2]) : 100;
  if (n < 3 || n > 40000 || n % ranks != 0 || steps < 0) {
    fprintf(stderr, "usage: halo [points per side, a multiple of the ranks] [time steps]\n");
    MPI_Abort(MPI_COMM_WORLD, 2);
    return 2;
  }

  const int rows = n / ranks, offset = rank * rows;
  const int above = rank > 0 ? rank - 1 : MPI_PROC_NULL;
  const int below = rank + 1 < ranks ? rank + 1 : MPI_PROC_NULL;
  double *u = calloc((size_t)(rows + 2) * n, sizeof(double));
  double *next = calloc((size_t)(rows + 2) * n, sizeof(double));
  if (!u || !next) {
    fprintf(stderr, "halo: out of memory\n");
    MPI_Abort(MPI_COMM_WORLD, 1);
    return 1;
  }

  for (int i = 1; i <= rows; i++)
    for (int j = 1; j < n - 1; j++)
      u[i * n + j] = 100.0 * sin(PI * (offset + i) / (n + 1)) * (offset + i) * j / n / n;

  for (int t = 0; t < steps; t++) {
    exchange(rows, n, u, above, below);
    step(rows, n, u, next);
    double *swap = u;
    u = next;
    next = swap;
  }

  double own = 0.0, total;
  for (int i = n; i < (rows + 1) * n; i++)
    own += u[i];
  MPI_Reduce(&own, &total, 1, MPI_DOUBLE, MPI_SUM, 0, MPI_COMM_WORLD);
  if (rank == 0) {
    printf("%d x %d points, %d steps, %d ranks\n", n, n, steps, ranks);
    printf("mean temperature  %.8f\n", total / n / n);
    printf("at the first cut  %.8f\n", u[rows * n + n / 2]);
  }

  free(u);
  free(next);
  MPI_Finalize();
  return 0;
}
