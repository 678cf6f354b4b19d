// RUN: %verdicts %s
// RUN: check-rewrite %s %t omp omp-target acc cuda
// RUN: FileCheck %s --input-file=%t/omp-target.c
#include "data.h"

enum { N = 500 };
static int limit = N;

// CHECK: #define PW_DISJOINT(p, n, q, m)
// CHECK-LABEL: void unknown(
static void unknown(double *out, const double *in, int n) {
  // CHECK-NEXT: {{^ *$}}
  // CHECK: if (n > 1 && PW_DISJOINT(in, n - 1, out + 1, n - 1)) {
  // CHECK-NEXT: #pragma omp target
  // CHECK: } else {
  // CHECK-NEXT: /* pwadvise: sequential fallback */
  for (int i = 1; i < n; i++) out[i] = in[i - 1] + 1; // is: parallel forall guarded
}

static void restricted(double *restrict out, const double *restrict in) {
  for (int i = 0; i < N; i++) out[i] = in[i] + 1; // is: parallel forall
}

static void based_on_restricted(double *restrict out) {
  const double *in = out + 1;
  for (int i = 0; i < N - 1; i++) out[i] = in[i] + 1; // is: parallel forall guarded
}

static void each_call_apart(double *out, const double *in) {
  for (int i = 0; i < N; i++) out[i] = in[N - 1 - i]; // is: parallel forall
}

// Sections that partly overlap cannot be mapped, though nothing writes to them.
static double only_read(const double *x, const double *y) {
  double sum = 0;
  // CHECK: if(target: PW_DISJOINT(x, 100, y, 100) || x == y)
  for (int i = 0; i < 100; i++) sum += x[i] * y[i]; // is: parallel scalar-reduction
  return sum;
}

static void bound_in_reach(int *p) {
  for (int i = 0; i < limit; i++) p[i] = 0; // is: parallel forall guarded
}

// A bound with a test in it.
static void tested_bound(double *out, const double *in, int n, int p, int q) {
  for (int i = 0; i < n + (p > 0 || q > 0); i++) out[i] = 2 * in[i]; // is: parallel forall guarded
}

static void swapped(int steps) {
  double *now = doubles(N), *next = doubles(N), *same = now;
  for (int t = 0; t < steps; t++) {
    for (int i = 1; i < N; i++) next[i] = now[i - 1] + 1; // is: parallel forall
    double *old = now;
    now = next;
    next = old;
  }
  for (int i = 1; i < N; i++) same[i] = now[i - 1] + 1; // is: parallel forall guarded
  if (steps == 2) next = now + 1;
  for (int i = 1; i < N - 1; i++) next[i] = now[i] + 1; // is: parallel forall guarded
  show(now, N), show(same, N);
}

int main(int argc, char **argv) {
  double *a = doubles(N), *b = doubles(N);
  unknown(a, b, N), unknown(a, a, N), unknown(NULL, NULL, argc - 1);
  restricted(b, a), based_on_restricted(b);
  each_call_apart(a, b), each_call_apart(b, a);
  printf("%g %g\n", only_read(a, b), only_read(a, a + 7));
  int *numbers = malloc(N * sizeof *numbers);
  bound_in_reach(numbers), bound_in_reach(&limit);
  tested_bound(a, b, N - argc, argc, argc - 1), tested_bound(a, a, N / argc, argc - 1, -argc);
  swapped(2), swapped(3);
  show(a, N), show(b, N), printf("%d %d\n", numbers[N - 1], limit);
}
