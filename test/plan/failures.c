// RUN: %verdicts %s --emit=omp-target --cost-model=off
// RUN: check-rewrite %s %t
// RUN: FileCheck %s --input-file=%t/omp-target.c
#include "data.h"
#include <assert.h>
#include <sys/wait.h>
#include <unistd.h>

static void die(const char *why, int where) {
  printf("%s at %d\n", why, where);
  exit(3);
}

// CHECK-LABEL: void roots(
// CHECK: reduction(min: first_failure)
// CHECK: report the first failure
// CHECK: printf("%g at %d has no root\n", x, i);
static void roots(int n, const double *restrict a, double *restrict b) {
  for (int i = 0; i < n; i++) { // is: parallel forall
    double x = a[i] + 10;
    if (x < 0) {
      printf("%g at %d has no root\n", x, i);
      exit(2);
    }
    b[i] = floor(sqrt(x));
  }
}

static void backwards(int n, int m, const double *restrict a, double *restrict b) {
  for (int i = n - 1; i >= 0; i--) // is: parallel forall
    for (int j = 0; j < m; j++) {
      if (a[i * m + j] < -10) die("too low", i * m + j);
      b[i * m + j] += 1;
    }
}

static void gather(int n, const int *restrict from, const double *restrict a, double *restrict b) {
  for (int i = 0; i < n; i++) { // is: parallel forall
    if (from[i] < 0 || from[i] >= n) die("out of range", i);
    b[i] += a[from[i]];
  }
}

static void asserted(int n, const double *restrict a, double *restrict b) {
  for (int i = 0; i < n; i++) { // is: parallel forall
    assert(i < 100);
    assert(a[i] > -50);
    b[i] -= a[i];
  }
}

static void near_misses(int n, double *a) {
  for (int i = 0; i < n; i++) { // is: sequential side-effect
    if (a[i] > 1000) printf("large\n");
    a[i] += 1;
  }
  for (int i = 0; i < n; i++) { // is: sequential side-effect
    if (a[i] > 1000) show(a, n), exit(1);
    a[i] -= 1;
  }
}

// Each case ends its process, so each gets one of its own.
int main(int argc, char **argv) {
  for (int test = 0; test < 5; test++) {
    fflush(stdout);
    int status;
    if (fork() != 0) {
      wait(&status), printf("status %d\n", status & ~0x80);
      continue;
    }
    double *a = doubles(100), *b = doubles(100);
    int *from = malloc(100 * sizeof *from);
    for (int i = 0; i < 100; i++) from[i] = i * 7 % 100;
    if (test == 1 || test == 2) a[31] = -11, a[32] = -12, a[88] = -13;
    if (test == 3) from[40] = 1 << 30, from[70] = -5;
    if (test != 2) roots(100, a, b);
    if (test == 4) a[50] = -60, close(2);
    if (test != 4) backwards(20, 5, a, b);
    gather(100, from, a, b), asserted(100, a, b), near_misses(100, a), show(b, 100);
    return 0;
  }
}
