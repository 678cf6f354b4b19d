// The size in a variable-length array type is read where the type is written.
// RUN: check-rewrite %s %t omp omp-target acc cuda
// RUN: FileCheck %s --input-file=%t/omp.c
#include "data.h"

// CHECK-LABEL: long in_typedef(
// CHECK: #pragma omp parallel for lastprivate(width)
static long in_typedef(int n, double *a) {
  int width = 1;
  for (int i = 0; i < n; i++) {
    width = i + 2;
    a[i] += width;
  }
  typedef char Grid[3][width];
  return sizeof(Grid);
}

// CHECK-LABEL: double in_cast(
// CHECK: #pragma omp parallel for lastprivate(width)
static double in_cast(int n, double *a) {
  int width = 1;
  for (int i = 0; i < n; i++) {
    width = i / 2;
    a[i] += width;
  }
  return ((double (*)[width])a)[1][0];
}

// The declaration is in a block long enough to be indexed.
// CHECK-LABEL: long in_declaration(
// CHECK: #pragma omp parallel for lastprivate(width)
static long in_declaration(int n, double *a) {
  int width = 1;
  for (int i = 0; i < n; i++) {
    width = i + 2;
    a[i] += width;
  }
  a[0]++; a[1]++; a[2]++; a[3]++; a[4]++; a[5]++; a[6]++;
  char row[width];
  return sizeof row;
}

static void changes_bound(int n, double *a) {
  int m = 10;
  typedef char Row[m = n];
  for (int i = 0; i < m; i++) a[i + 10] = a[i] + 1;
}

int main(int argc, char **argv) {
  const int n = 50 / argc;
  double *a = doubles(n + 10);
  printf("%ld\n", in_typedef(n, a));
  printf("%g\n", in_cast(n, a));
  printf("%ld\n", in_declaration(n, a));
  changes_bound(n, a), show(a, n + 10);
}
