// RUN: %verdicts %s --emit=omp-target --cost-model=off
// RUN: check-rewrite %s %t
// RUN: FileCheck %s --input-file=%t/omp-target.c
// RUN: pwadvise %s --function=trusted -- -I%inputs | FileCheck %s --check-prefix=REPORT
#include "data.h"

// CHECK-LABEL: void permute(
// CHECK: PW_CLAIM(a_claims, to[i]);
// CHECK: if (n > 0 && !a_claims.clash)
static void permute(int n, const int *restrict to, const double *restrict b, double *restrict a) {
  for (int i = 0; i < n; i++) // is: parallel sparse-forall guarded
    a[to[i]] = a[to[i]] / 2 + b[i];
}

// CHECK-LABEL: void trusted(
// CHECK-NOT: PW_
// CHECK: a[0:size]
// REPORT-DAG: this assumes that no two iterations meet through 'to'
// REPORT-DAG: this assumes that 'a' has size elements
static void trusted(int n, int size, const int *restrict to, double *restrict a) {
  /* pwadvise: assume distinct(to), extent(a, size) */
  for (int i = 0; i < n; i++) // is: parallel sparse-forall
    a[to[i]] = i;
}

// CHECK-LABEL: int mark(
// CHECK: #pragma omp atomic write
// CHECK-NEXT: seen[to[i]] = 1;
// CHECK: #pragma omp atomic write
// CHECK-NEXT: changed = 1;
static int mark(int n, const int *restrict to, const double *restrict b, char *restrict seen) {
  int changed = 0;
  for (int i = 0; i < n; i++) // is: parallel sparse-forall
    if (b[i] > 3) {
      seen[to[i]] = 1;
      changed = 1;
    }
  return changed;
}

static void near_misses(int n, int *restrict to, char *restrict seen) {
  for (int i = 0; i < n; i++) // is: unknown unknown-subscript
    to[to[i]] = i;
  for (int i = 0; i < n; i++) // is: unknown unknown-subscript
    seen[to[i]] = seen[i] + 1;
}

int main(int argc, char **argv) {
  int *to = malloc(100 * sizeof *to);
  char *seen = calloc(100, 1);
  double *a = doubles(100), *b = doubles(100);
  for (int stride = 7; stride < 11; stride += 3) {
    for (int i = 0; i < 100; i++) to[i] = i * stride % 100;
    if (stride == 7) trusted(100, 100, to, a);
    permute(100, to, b, a), permute(argc - 1, to, b, a), show(a, 100);
    printf("%d %d\n", mark(100, to, b, seen), mark(argc - 1, to, b, seen));
    near_misses(100, to, seen);
    for (int i = 0; i < 100; i++) putchar('0' + seen[i] % 10);
  }
}
