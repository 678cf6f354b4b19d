// Test data. Every value is a small multiple of 1/4, so sums are exact in any order.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static inline void fill(double *a, long n) {
  static long seed;
  seed++;
  for (long i = 0; i < n; i++) a[i] = (double)((i * i / 7 + i * 37 + seed * 11) % 101 - 40) / 4;
}

// Exactly n elements, so that Valgrind sees a section that is one too long.
static inline double *doubles(long n) {
  double *a = (double *)malloc(n * sizeof *a);
  fill(a, n);
  return a;
}

static inline void show(const double *a, long n) {
  double sum = 0;
  for (long i = 0; i < n; i++) sum += a[i] * (double)(i % 251 + 1);
  printf("%.12g\n", sum);
}
