/* The screened Poisson equation -laplace(u) + k^2 u = f on the unit square, with u = 0 on its
 * edges: five-point differences in a sparse matrix, solved by conjugate gradients.
 *
 * usage: cg [interior points per side] [most iterations]
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define SCREENING 0.01 /* (k h)^2 */
#define TOLERANCE 1e-10

static void *allocate(size_t count, size_t size) {
  void *p = calloc(count, size);
  if (!p) {
    fprintf(stderr, "cg: out of memory\n");
    exit(1);
  }
  return p;
}

static void assemble(int side, int *start, int *col, double *val) {
  static const int di[5] = {-1, 0, 0, 0, 1}, dj[5] = {0, -1, 0, 1, 0};
  int entries = 0;
  for (int i = 0; i < side; i++)
    for (int j = 0; j < side; j++) {
      start[i * side + j] = entries;
      for (int s = 0; s < 5; s++) {
        int ii = i + di[s], jj = j + dj[s];
        if (ii < 0 || ii >= side || jj < 0 || jj >= side) continue;
        col[entries] = ii * side + jj;
        val[entries++] = s == 2 ? 4.0 + SCREENING : -1.0;
      }
    }
  start[side * side] = entries;
}

static void matvec(int n, const int *start, const int *col, const double *val, const double *x,
                   double *y) {
  for (int i = 0; i < n; i++) {
    y[i] = 0.0;
    for (int k = start[i]; k < start[i + 1]; k++)
      y[i] += val[k] * x[col[k]];
  }
}

static double dot(int n, const double *x, const double *y) {
  double sum = 0.0;
  for (int i = 0; i < n; i++)
    sum += x[i] * y[i];
  return sum;
}

/* w = x + alpha y; w may be x or y. */
static void add_scaled(int n, const double *x, double alpha, const double *y, double *w) {
  for (int i = 0; i < n; i++)
    w[i] = x[i] + alpha * y[i];
}

/* Solves A x = b, starting from zero. Returns whether it converged. */
static int solve(int n, const int *start, const int *col, const double *val, const double *b,
                 double *x, int most) {
  double *r = allocate(n, sizeof(double));
  double *p = allocate(n, sizeof(double));
  double *q = allocate(n, sizeof(double));
  for (int i = 0; i < n; i++) {
    x[i] = 0.0;
    r[i] = p[i] = b[i];
  }

  double rho = dot(n, r, r);
  const double goal = TOLERANCE * TOLERANCE * rho;
  for (int it = 0; it < most && rho > goal; it++) {
    matvec(n, start, col, val, p, q);
    double alpha = rho / dot(n, p, q);
    add_scaled(n, x, alpha, p, x);
    add_scaled(n, r, -alpha, q, r);
    double previous = rho;
    rho = dot(n, r, r);
    add_scaled(n, r, rho / previous, p, p);
  }

  free(r);
  free(p);
  free(q);
  return rho <= goal;
}

int main(int argc, char **argv) {
  int side = argc > 1 ? atoi(argv[1]) : 600;
  int most = argc > 2 ? atoi(argv[2]) : 1000;
  if (side < 1 || side > 20000 || most < 0) {
    fprintf(stderr, "usage: cg [interior points per side, 1 to 20000] [most iterations]\n");
    return 2;
  }

  int n = side * side;
  int *start = allocate(n + 1, sizeof(int));
  int *col = allocate(5 * n, sizeof(int));
  double *val = allocate(5 * n, sizeof(double));
  double *f = allocate(n, sizeof(double));
  double *u = allocate(n, sizeof(double));
  assemble(side, start, col, val);

  /* An even background, and a blob off the centre. */
  const double h = 1.0 / (side + 1);
  for (int i = 0; i < side; i++)
    for (int j = 0; j < side; j++) {
      double x = (i + 1) * h - 0.3, y = (j + 1) * h - 0.6;
      f[i * side + j] = SCREENING * (1.0 + 4.0 * exp(-50.0 * (x * x + y * y)));
    }

  int converged = solve(n, start, col, val, f, u, most);

  double total = 0.0, peak = 0.0;
  for (int i = 0; i < n; i++) {
    total += u[i];
    if (u[i] > peak) peak = u[i];
  }

  printf("%d unknowns, %s\n", n, converged ? "converged" : "not converged");
  printf("mean    %.8f\n", total / n);
  printf("peak    %.8f\n", peak);
  printf("energy  %.8e\n", 0.5 * dot(n, f, u));

  free(start);
  free(col);
  free(val);
  free(f);
  free(u);
  return 0;
}
