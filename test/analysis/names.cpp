// RUN: check-rewrite %s %t omp omp-target acc cuda
// RUN: FileCheck %s --input-file=%t/omp-target.cpp
#include "data.h"

constexpr int Size = 100;
double total;
static double a[Size], b[Size + 9];

#define REACH 2
static double ahead(const double *p) { return p[REACH]; }
#undef REACH

static double filter(const double *p) {
  const double w[] = {1, 2, 3, 2, 1};
  double sum = 0;
  for (int j = 0; j < (int)(sizeof w / sizeof w[0]); j++) sum += w[j] * p[j];
  return sum;
}

static int copy(double *out, const double *in) {
  for (int i = 0; i < Size - 1; i++) out[i] = in[i] + 1;
  return 0;
}

struct Copier {
  int done = copy(a + 1, a);
};

int main() {
  double total = 2, w[1] = {2};
  fill(b, Size + 9);
  // CHECK-LABEL: int main
  // CHECK: map(to: w[0:1], b[0:Size + 4])
  for (int i = 0; i < Size; i++) a[i] = w[0] * filter(b + i);
  // CHECK: map(to: b[2:Size])
  for (int i = 0; i < Size; i++) a[i] += ahead(b + i);
  // CHECK: map(to: b[0:Size + 2])
  for (int i = 0; i < Size; i++) {
    enum { Taps = 3 };
    for (int j = 0; j < Taps; j++) a[i] += b[i + j];
  }
  // CHECK: reduction(+: ::total)
  for (int i = 0; i < Size; i++) ::total += a[i];
  for (int i = 0; i < Size; i++) {
    static long calls;
    calls++;
  }
  copy(b, a);
  Copier copier;
  printf("%g %g\n", ::total, total), show(a, Size);
}
