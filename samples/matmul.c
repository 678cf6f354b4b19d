/* The product of two dense square matrices.
 *
 * usage: matmul [rows]
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static void multiply(int n, double a[n][n], double b[n][n], double c[n][n]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      double sum = 0.0;
      for (int k = 0; k < n; k++)
        sum += a[i][k] * b[k][j];
      c[i][j] = sum;
    }
}

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 900;
  if (n < 1 || n > 40000) {
    fprintf(stderr, "usage: matmul [rows, 1 to 40000]\n");
    return 2;
  }

  double(*a)[n] = malloc(sizeof(double[n][n]));
  double(*b)[n] = malloc(sizeof(double[n][n]));
  double(*c)[n] = malloc(sizeof(double[n][n]));
  if (!a || !b || !c) {
    fprintf(stderr, "matmul: out of memory\n");
    return 1;
  }

  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) {
      a[i][j] = 1.0 / (i + j + 1);
      b[i][j] = (double)(i - 2 * j) / n;
    }

  multiply(n, a, b, c);

  double trace = 0.0, squares = 0.0;
  for (int i = 0; i < n; i++)
    trace += c[i][i];
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      squares += c[i][j] * c[i][j];

  printf("%d x %d product\n", n, n);
  printf("trace           %.10e\n", trace);
  printf("Frobenius norm  %.10e\n", sqrt(squares));

  free(a);
  free(b);
  free(c);
  return 0;
}
