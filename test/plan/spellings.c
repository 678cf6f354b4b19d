// Compilers are fussy about what follows a directive. Whatever is written must build and run.
// RUN: check-rewrite %s %t
#include "data.h"

enum { N = 30 };
static double a[N * N];
static int bins[16];

int main(int argc, char **argv) {
  register double sum = 0;
  enum { Low, High } level = Low;
  int i, j;
  fill(a, N * N);
  for (i = 0; i < N; i++) sum += a[i];
  for (i = 0; i < N; i++) { level = a[i] > 0 ? High : Low; a[i] = level; }
  for (i = 0; +i < N; i++) a[i] += 1;
  for (i = 0; i < N; (void)i++) a[i] += 1;
  for (i = 0; (i < N); i++) a[i] += 1;
  for (i = 0; i != N; i = 1 + i) a[i] += 1;
  for (i = 0; i < N; i++) do { for (j = 0; j < N; j++) a[i * N + j] += j; } while (0);
  for (i = 0; i < N; i++) (void)bins[i * i & 15]++;
  for (i = 0; i < N; i++) for (bins[i % 16]++; 0;) {}
  for (i = 0; i < argc - 1; i++) a[i - 2] = 0;
  printf("%g %d %d\n", sum, level, bins[1]), show(a, N * N);
}
