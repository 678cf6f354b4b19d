// RUN: %verdicts %s --emit=omp-target --cost-model=off
// RUN: check-rewrite %s %t
// RUN: FileCheck %s --input-file=%t/omp-target.c
// RUN: pwadvise %s --strict-fp --function=abscissa -- -I%inputs | FileCheck %s --check-prefix=STRICT
#include "data.h"

// CHECK-LABEL: int pack(
// CHECK: for (int i = 0; i < n; i++) {
// CHECK-NEXT: int k = {{.*}} * i
static int pack(int n, const double *restrict a, double *restrict b) {
  int k = 1;
  for (int i = 0; i < n; i++) { // is: parallel forall
    b[k++] = a[i];
    b[k++] = -a[i];
  }
  return k;
}

static void copy(int n, const double *restrict from, double *restrict to) {
  while (n-- > 0) // is: parallel forall
    *to++ = *from++;
}

static double total(const double *first, const double *last) {
  double s = 0;
  for (const double *p = first; p != last; p++) // is: parallel scalar-reduction guarded
    s += *p;
  return s;
}

static int counted(int n, double *a) {
  int i = 0;
  while (i < n) { // is: parallel forall
    a[i] *= 2;
    i += 3;
  }
  return i;
}

static void reverse(int n, double *a) {
  int i, j;
  for (i = 0, j = n - 1; i < j; i++, j--) { // is: parallel forall
    double t = a[i];
    a[i] = a[j];
    a[j] = t;
  }
}

static void flatten(int n, double *a) {
  int k = 0;
  for (int i = 0; i < n; i++)   // is: parallel forall
    for (int j = 0; j < 4; j++) // is: parallel forall
      a[k++] += i - j;
}

// STRICT: would round 'x' differently{{.*}}[strict-fp]
static double abscissa(int n, double h, double *a) {
  double x = 1;
  for (int i = 0; i < n; i++) { // is: parallel forall
    a[i] = x * x;
    x += h;
  }
  return x;
}

static void near_misses(int n, double *restrict a, double *restrict b) {
  int k = 0;
  for (int i = 0; i < n; i++) // is: sequential recurrence
    if (a[i] > 0) b[k++] = a[i];
  double x = 0;
  for (int i = 0; i < n; i++) { // is: sequential recurrence
    if (x > 2) a[i] = 0;
    x += 0.1;
  }
  int i = 0;
  while (i < n) { // is: unknown loop-form
    if (a[i] < 0) i++;
    i++;
  }
  b[0] = i;
}

int main(int argc, char **argv) {
  double *a = doubles(200), *b = doubles(401);
  for (int n = argc - 2; n <= 200; n += n < 2 ? 1 : 99) {
    printf("%d\n", pack(n, a, b)), printf("%d\n", counted(n, a)), show(b, 401);
    copy(n, b, a), reverse(n, a), flatten(n / 4, a), show(a, 200);
    printf("%g\n", total(a, a + abs(n)));
    printf("%g\n", abscissa(n, 0.25, b)), near_misses(n, a, b), show(b, 401);
  }
}
