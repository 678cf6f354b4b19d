// The initialiser of a static variable runs once, with the values of that time.
// RUN: check-rewrite %s %t omp omp-target acc cuda
// RUN: FileCheck %s --input-file=%t/omp.cpp
#include "data.h"
#include <initializer_list>

// CHECK-LABEL: double reads_temporary(
// CHECK: #pragma omp parallel for lastprivate(t)
static double reads_temporary(int n, double *a) {
  double t = -1;
  for (int i = 0; i < n; i++) {
    t = i * 2;
    a[i] += t;
  }
  static double first = t;
  return first;
}

static int reads_counter(int n, double *a) {
  int i = -1;
  for (i = 0; i < n; i++) a[i] += i;
  static int first = i;
  return first;
}

static int writes_bound(int n, double *a) {
  int m = 10;
  static int first = m = n;
  for (int i = 0; i < m; i++) a[i + 10] = a[i] + 1;
  return first;
}

static double writes_once(int n, double *a) {
  double t = -1;
  for (int i = 0; i < n; i++) {
    t = i * 2;
    a[i] += t;
  }
  static double first = t = 5;
  return first + t;
}

static double reads_between_kernels(int n, double *a) {
  double sum = 0;
  for (int step = 0; step < 3; step++) {
    for (int i = 0; i < n; i++) a[i] += 1;
    static double first = a[1];
    for (int i = 0; i < n; i++) a[i] += 2;
    sum += first;
  }
  return sum;
}

static int holds_loop(int n, double *a) {
  static int first = ({
    for (int i = 0; i < n; i++) a[i] += i;
    4;
  });
  return first;
}

static void keeps_offset(int n, double *a) {
  static const int offset = n;
  for (int i = 0; i < n; i++) a[i + offset] = a[i] + 1;
}

static void keeps_block(int n, const double *a) {
  static double *const block = (double *)calloc(n, sizeof(double));
  for (int i = 0; i < n; i++) block[(int)fabs(a[i]) % 7] += 1;
  show(block, 7);
}

static int length = 0;
static const int gap = length + 1;
static void follows_global(double *a) {
  for (int i = 0; i < length; i++) a[i + gap] = a[i] + 1;
}

// What never changes is still known.
// CHECK-LABEL: void follows_constant(
// CHECK-NEXT: #pragma omp parallel for{{$}}
static int half = 40;
static int beyond = half + 1;
static void follows_constant(double *a) {
  for (int i = 0; i < half; i++) a[i + beyond] = a[i] + 1;
}

// RUN: pwadvise %s --emit=omp-target --cost-model=off -o %t/refused.cpp -- -I%S/../Inputs 2>&1 \
// RUN:   | FileCheck %s --check-prefix=MEMBER
// MEMBER: not rewritten: it is in the initialiser of a member [source-form]
struct Filled {
  int count;
  Filled(int n, double *a) : count(({
    for (int i = 0; i < n; i++) a[i] += i;
    n;
  })) {}
};

int main(int argc, char **) {
  const int n = 50 / argc;
  double *a = doubles(2 * n + 10);
  length = n;
  for (int size : {n, n - 1}) {
    printf("%g\n", reads_temporary(size, a));
    printf("%d\n", reads_counter(size, a));
    printf("%d\n", writes_bound(size, a));
    printf("%g\n", writes_once(size, a));
    printf("%g\n", reads_between_kernels(size, a));
    printf("%d\n", holds_loop(size, a));
  }
  keeps_offset(1, a), keeps_offset(n, a), show(a, 2 * n);
  keeps_block(n, a), keeps_block(4, a);
  follows_global(a), follows_constant(a), show(a, 2 * n);
  printf("%d\n", Filled(n, a).count), show(a, 2 * n);
}
