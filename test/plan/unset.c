// A guard or a clause must not read a variable that has no value.
// RUN: check-rewrite %s %t omp omp-target acc cuda
// RUN: FileCheck %s --input-file=%t/omp-target.c
#include "data.h"

// CHECK-LABEL: void optional(
// CHECK-NEXT: double *extra = 0, (*rows)[2] = 0 /* , */, scale = 0;
// CHECK-NEXT: int i, chosen;
static void optional(int n, int wanted, double *a) {
  double *extra, (*rows)[2] /* , */, scale;
  int i, chosen;
  if (wanted) extra = doubles(n), rows = (void *)doubles(2 * n), scale = 2;
  if (n > 3) chosen = 1;
  else chosen = 2;
  for (i = 0; i < n; i++) {
    a[i] += chosen;
    if (wanted) a[i] += scale * extra[i] + rows[i][1];
  }
}

// CHECK-LABEL: int in_initialiser(
// CHECK-NEXT: double scale = 0;
static int in_initialiser(int n, int wanted, double *a) {
  double scale;
  if (wanted) scale = 2;
  int one = 1, two = 2, three = 3, four = ({
    for (int i = 0; i < n; i++) a[i] += wanted ? scale : i;
    4;
  });
  return one + two + three + four;
}

int main(int argc, char **argv) {
  const int n = 20 / argc;
  double *a = doubles(n);
  optional(n, argc, a), optional(n, argc - 1, a), show(a, n);
  in_initialiser(n, argc, a), in_initialiser(n, argc - 1, a), show(a, n);
}
