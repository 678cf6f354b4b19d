// Shapes that are easily rewritten wrongly. Each must keep its output.
// RUN: check-rewrite %s %t omp omp-target acc cuda
// RUN: %verdicts %s
// RUN: FileCheck %s --input-file=%t/omp-target.c
#include "data.h"
#include <assert.h>
#include <sys/wait.h>
#include <unistd.h>

static void after_assertion(int n, double *a) {
  for (int i = 1; i < n; i++) // is: unknown not-modelled
    assert(a[i] < 1e9), a[i] = a[i - 1] + 1;
}

// The loop inside never completes an iteration, and `k` must not be forgotten for that.
static void after_dead_end(int n, double *a) {
  int k = 0;
  for (int i = 1; i < n; i++) { // is: scan scan
    k = i - 1;
    for (int j = 0; j < n; j++) break;
    a[i] += a[k];
  }
}

static void dry_runs(int n, const int *x, double *h) {
  for (int i = 0; i < n; i++) {
    static const int offset[2] = {0, 1};
    h[x[i] + offset[i & 1]] = i;
  }
  for (int i = 0; i < n; i++) {
    typedef long index;
    index k = x[i];
    h[(void)0, k] += i;
  }
}

static void add(double *to, double value) { *to += value; }

static void through_a_callee(int n, const int *restrict x, double *restrict h) {
  for (int i = 0; i < n; i++) add(&h[x[i] % 7], i); // is: parallel sparse-reduction
}

static double picks[4] = {3, 1, 2, 0};

// CHECK-LABEL: void picked_cell(
// CHECK-NOT: reduction(+: h[
// CHECK-LABEL: void wrapped_start(
static void picked_cell(int k, double *restrict h) {
  picks[0] += k;
  for (int i = 0; i < 9; i++) h[(int)picks[k]] += i;
}

static void wrapped_start(int n, double *a) {
  for (size_t i = -2; i < n + 0L; i++) a[i] = 1;
}

static void fails(int test, int n, int *x, double *restrict a, double *restrict b) {
  double last = 0;
  a[20] = a[30] = 99, x[20] = -1, x[21] = test == 0 ? 1 << 30 : 0;
  if (test == 0)
    for (int i = 0; i < n; i++) {
      if (x[i] < 0) {
        printf("index %d\n", i);
        exit(0);
      }
      b[i] = a[x[i]];
    }
  if (test == 1)
    for (int i = 0; i < n; i++) { // is: sequential recurrence
      if (a[i] > 90) {
        printf("after %g\n", last);
        exit(0);
      }
      last = a[i];
    }
  if (test == 2)
    for (int i = 0; i < n; i++) {
      if (a[i] > 90) {
        printf("was %g\n", b[i]);
        exit(0);
      }
      b[i] = a[i];
    }
  for (int i = 0; i < n; i++) {
    do {
      if (a[i] > 90) {
        printf("at %d\n", i);
        exit(0);
      }
    } while (0);
    a[i] = 0;
  }
}

int main(void) {
  for (int test = 0; test < 4; test++) {
    if (fork() != 0) {
      wait(NULL);
      continue;
    }
    double *a = doubles(50), *b = doubles(51);
    int *x = malloc(50 * sizeof *x);
    for (int i = 0; i < 50; i++) x[i] = i * 7 % 50;
    dry_runs(50, x, b), through_a_callee(50, x, b), picked_cell(test, b), show(b, 51);
    after_assertion(50, b), after_dead_end(50, b), wrapped_start(50, b), show(b, 51);
    fails(test, 50, x, a, b);
  }
}
