// RUN: %verdicts %s
// RUN: check-rewrite %s %t
// RUN: FileCheck %s --input-file=%t/omp.c
// RUN: FileCheck %s --input-file=%t/acc.c --check-prefix=ACC
#include "data.h"

enum { N = 400, K = 6 };
static double a[N], b[N], m[N][K];
static double shared;

static void declared_at_the_top(void) {
  int i, j;
  double t, sum;
  // CHECK: parallel for private(sum, j, t){{$}}
  for (i = 0; i < N; i++) { // is: parallel forall
    if (a[i] > 0) sum = 1; else sum = 2;
    for (j = 0; j < K; j++) {
      t = m[i][j];
      sum += t * t;
    }
    b[i] = sum;
  }
  for (i = 0; i < 1; i++) t = 0;
}

static void last_values(int from, int to) {
  int i = -1;
  double t = -1;
  // CHECK: lastprivate(i, t)
  // ACC: double t_last;
  // ACC: copyout({{.*}}t_last)
  // ACC: t = t_last;
  for (i = from; i < to; i += 3) { // is: parallel forall
    t = a[i] * 2;
    b[i] = t;
  }
  printf("%d %g\n", i, t);
}

static void last_counters(int rows, int columns) {
  int i, j = -1;
  // ACC: i = -1;
  // ACC: j = columns;
  for (i = rows - 1; i >= 0; i--) // is: parallel forall
    for (j = 0; j < columns; j++) m[i][j] += 1;
  printf("%d %d\n", i, j);
}

static void scratch_arrays(void) {
  double whole[K], part[K];
  // CHECK: private(whole)
  for (int i = 0; i < N; i++) { // is: parallel forall
    whole[0] = a[i];
    for (int j = 1; j < K; j++) whole[j] = whole[j - 1] + m[i][j];
    b[i] = whole[K - 1];
  }
  part[0] = 5;
  // CHECK: firstprivate(part)
  for (int i = 0; i < N; i++) { // is: parallel forall
    for (int j = 1; j < K; j++) part[j] = part[j - 1] + m[i][j];
    b[i] += part[K - 1];
  }
}

static void written_by_an_inner_loop(int n) {
  double t = 0;
  for (int i = 0; i < N; i++) { // is: parallel forall guarded
    for (int j = 0; j < n; j++) t = m[i][j];
    b[i] += t;
  }
}

static void halve(double *out, const double *in) {
  for (int j = 0; j < K; j++) out[j] = in[j] / 2;
}

static double *kept;
static void keep(double *p) { kept = p; }

static void filled_by_a_callee(void) {
  double lent[K], retained[K] = {0};
  for (int i = 0; i < N; i++) { // is: parallel forall
    halve(lent, m[i]);
    b[i] += lent[0] + lent[K - 1];
  }
  keep(retained);
  for (int i = 0; i < N; i++) { // is: unknown last-value
    retained[0] = a[i];
    b[i] += retained[0];
  }
  printf("%g\n", kept[0]);
}

static double twice_shared(void) { return 2 * shared; }

// CHECK-LABEL: near_misses
// CHECK-NOT: pragma
static void near_misses(void) {
  double kept = 0, last = 0, previous = 0;
  for (int i = 0; i < N; i++) { // is: sequential recurrence
    if (a[i] > 0) kept = a[i];
    b[i] += kept;
  }
  for (int i = 0; i < N; i++) // is: sequential recurrence
    if (a[i] > 10) last = a[i] - last;
for (int i = 0; i < N; i++) { // is: sequential recurrence
    b[i] += previous;
    previous = b[i] / 2;
  }
  for (int i = 0; i < N; i++) { // is: unknown shared-variable
    shared = a[i];
    b[i] += twice_shared();
  }
  printf("%g\n", last);
}

// CHECK-LABEL: int main
int main(int argc, char **argv) {
  fill(a, N), fill(b, N), fill(m[0], N * K);
  declared_at_the_top(), show(b, N);
  last_values(2, N), last_values(9, 3), show(b, N);
  last_counters(N, K), last_counters(N, 0), last_counters(0, K), show(m[0], N * K);
  scratch_arrays(), show(b, N);
  written_by_an_inner_loop(K * argc), written_by_an_inner_loop(argc - 1), show(b, N);
  filled_by_a_callee(), show(b, N);
  near_misses(), show(b, N);
}
