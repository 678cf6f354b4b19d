/* y = a * x + y in single precision, the simplest kernel of linear algebra.
 *
 * usage: saxpy [length] [repetitions]
 */
#include <stdio.h>
#include <stdlib.h>

void saxpy(int n, float a, const float *x, float *y) {
  for (int i = 0; i < n; i++)
    y[i] = a * x[i] + y[i];
}

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 20000000;
  int repetitions = argc > 2 ? atoi(argv[2]) : 20;
  if (n < 1) {
    fprintf(stderr, "usage: saxpy [length, at least 1] [repetitions]\n");
    return 2;
  }

  float *x = malloc(n * sizeof(float));
  float *y = malloc(n * sizeof(float));
  if (!x || !y) {
    fprintf(stderr, "saxpy: out of memory\n");
    return 1;
  }

  for (int i = 0; i < n; i++) {
    x[i] = (i % 1000 + 1) * 0.001f;
    y[i] = (i % 7) * 0.5f;
  }

  for (int k = 0; k < repetitions; k++)
    saxpy(n, 0.3f, x, y);

  double sum = 0.0;
  for (int i = 0; i < n; i++)
    sum += y[i];

  printf("first %.7f, last %.7f, mean %.10f\n", y[0], y[n - 1], sum / n);

  free(x);
  free(y);
  return 0;
}
