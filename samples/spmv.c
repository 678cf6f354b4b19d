/* Hubs and authorities in a random web of links: power iteration with a sparse matrix, held in
 * compressed rows, and with its transpose.
 *
 * usage: spmv [rows] [iterations]
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define MAX_PER_ROW 24

typedef struct {
  int rows, cols;
  int *row_start; /* rows + 1 offsets into col and val */
  int *col;
  double *val;
} csr_matrix;

static void *allocate(size_t count, size_t size) {
  void *p = calloc(count, size);
  if (!p) {
    fprintf(stderr, "spmv: out of memory\n");
    exit(1);
  }
  return p;
}

static int random_below(int limit) {
  static unsigned long long state = 1;
  state = state * 6364136223846793005ULL + 1442695040888963407ULL;
  return (int)((state >> 33) % limit);
}

/* Most links go to a page nearby, and one in eight goes anywhere. */
static csr_matrix random_links(int n) {
  csr_matrix a = {n, n, NULL, NULL, NULL};
  a.row_start = allocate(n + 1, sizeof(int));
  for (int i = 0; i < n; i++)
    a.row_start[i + 1] = a.row_start[i] + 1 + random_below(MAX_PER_ROW);

  a.col = allocate(a.row_start[n], sizeof(int));
  a.val = allocate(a.row_start[n], sizeof(double));
  for (int i = 0; i < n; i++)
    for (int k = a.row_start[i]; k < a.row_start[i + 1]; k++) {
      a.col[k] = random_below(8) == 0 ? random_below(n) : (i + random_below(200)) % n;
      a.val[k] = 0.5 + random_below(1000) / 1000.0;
    }
  return a;
}

/* y = A x */
static void multiply(const csr_matrix *a, const double *x, double *y) {
  for (int i = 0; i < a->rows; i++) {
    double sum = 0.0;
    for (int k = a->row_start[i]; k < a->row_start[i + 1]; k++)
      sum += a->val[k] * x[a->col[k]];
    y[i] = sum;
  }
}

/* y = A' x */
static void multiply_transposed(const csr_matrix *a, const double *x, double *y) {
  for (int j = 0; j < a->cols; j++)
    y[j] = 0.0;
  for (int i = 0; i < a->rows; i++)
    for (int k = a->row_start[i]; k < a->row_start[i + 1]; k++)
      y[a->col[k]] += a->val[k] * x[i];
}

/* Scales x to unit length, and returns the length that it had. */
static double normalise(int n, double *x) {
  double squares = 0.0;
  for (int i = 0; i < n; i++)
    squares += x[i] * x[i];
  double length = sqrt(squares);
  for (int i = 0; i < n; i++)
    x[i] /= length;
  return length;
}

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 300000;
  int iterations = argc > 2 ? atoi(argv[2]) : 50;
  if (n < 1 || n > 50000000 || iterations < 1) {
    fprintf(stderr, "usage: spmv [rows, 1 to 50000000] [iterations, at least 1]\n");
    return 2;
  }

  csr_matrix a = random_links(n);
  double *hub = allocate(n, sizeof(double));
  double *authority = allocate(n, sizeof(double));
  for (int i = 0; i < n; i++)
    authority[i] = 1.0;

  double sigma = 0.0;
  for (int it = 0; it < iterations; it++) {
    multiply(&a, authority, hub);
    normalise(n, hub);
    multiply_transposed(&a, hub, authority);
    sigma = normalise(n, authority);
  }

  int best = 0;
  for (int i = 1; i < n; i++)
    if (authority[i] > authority[best]) best = i;

  printf("%d rows, %d entries, %d iterations\n", n, a.row_start[n], iterations);
  printf("largest singular value  %.10f\n", sigma);
  printf("best authority          page %d, score %.10f\n", best, authority[best]);

  free(a.row_start);
  free(a.col);
  free(a.val);
  free(hub);
  free(authority);
  return 0;
}
