// RUN: %verdicts %s --emit=omp-target --cost-model=off
// RUN: check-rewrite %s %t omp omp-target acc cuda
// RUN: FileCheck %s --input-file=%t/omp-target.c
// RUN: pwadvise %s --function=inclusive --strict-fp -- -I%inputs | FileCheck %s --check-prefix=STRICT
#include "data.h"

// CHECK-LABEL: double inclusive(
// CHECK: a scan in blocks
// CHECK: #pragma omp target teams distribute parallel for
// CHECK-NOT: b[i]
// CHECK: one block after another
// CHECK: b[i] = sum;
// STRICT: [strict-fp]
static double inclusive(int n, const double *a, double *b) {
  double sum = 0.5;
  for (int i = 0; i < n; i++) { // is: scan scan guarded
    sum += a[i];
    b[i] = sum;
  }
  return sum;
}

static void in_place(int n, double *a) {
  for (int i = 1; i < n; i++) a[i] += a[i - 1];                      // is: scan scan
  for (int i = n - 2; i >= 0; i--) a[i] = fmax(a[i + 1], a[i] - i); // is: scan scan
}

// Two exclusive scans, one of them conditional, and a reduction of their values.
static void counts(int n, const int *restrict key, unsigned *restrict out) {
  unsigned odd = 0, product = 1, total = 0;
  for (int i = 0; i < n; i++) { // is: scan scan
    out[i] = odd + product;
    total += odd;
    product *= 2 * key[i] + 1;
    if (key[i] % 2 == 0) continue;
    odd++;
  }
  printf("%u %u %u %u\n", odd, product, total, n > 0 ? out[n - 1] + out[n / 2] : 0);
}

// CHECK-LABEL: void near_misses(
// CHECK-NOT: pragma
static void near_misses(int n, const int *restrict key, double *restrict a) {
  int sum = 0;
  double level = 0;
  for (int i = 0; i < n; i++) a[i] = sum += key[sum % n];     // is: sequential recurrence
  for (int i = 1; i < n; i++) a[i] = a[i - 1] / 2 + key[i];   // is: sequential recurrence
  for (int i = 2; i < n; i++) a[i] = a[i - 1] - a[i - 2];     // is: sequential recurrence
  // Another rounding could turn the test.
  for (int i = 0; i < n; i++) { // is: sequential recurrence
    level += 0.1 * key[i];
    if (level > 30) a[i] = sqrt(level);
  }
}

// CHECK-LABEL: int main(
int main(int argc, char **argv) {
  for (int n = argc - 1; n < 20000; n = 90 * n + 111) {
    double *a = doubles(n), *b = doubles(n);
    int *key = malloc(n * sizeof *key);
    for (int i = 0; i < n; i++) key[i] = i * i % 13;
    printf("%g\n", inclusive(n, a, b)), show(b, n), in_place(n, a), show(a, n);
    if (n < 200) printf("%g\n", inclusive(n, a, a)), show(a, n);
    counts(n, key, malloc(n * sizeof(unsigned)));
    if (n < 200) near_misses(n, key, a), show(a, n);
  }
}
