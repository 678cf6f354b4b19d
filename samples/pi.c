/* Pi as the integral of 4 / (1 + x^2) from 0 to 1, by the midpoint rule.
 *
 * usage: pi [intervals]
 */
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  long n = argc > 1 ? atol(argv[1]) : 500000000;
  if (n < 1) {
    fprintf(stderr, "usage: pi [intervals, at least 1]\n");
    return 2;
  }

  double width = 1.0 / n;
  double sum = 0.0;
  for (long i = 0; i < n; i++) {
    double x = (i + 0.5) * width;
    sum += 4.0 / (1.0 + x * x);
  }

  printf("%ld intervals: pi = %.12f\n", n, sum * width);
  return 0;
}
