#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 100;
  double *a = calloc(n, sizeof(double));
  // DIRECTIVE
  for (int i = 0; i < n; i++)
    a[i] += 0.5 * i * i;
  printf("last of %d: %f\n", n, a[n - 1]);
  return 0;
}
