// RUN: check-rewrite %s %t omp omp-target acc cuda
// RUN: %verdicts %s
// RUN: FileCheck %s --input-file=%t/acc.c --check-prefix=ACC
#include "data.h"

#include <limits.h>
#include <stdint.h>

// Where these guards fail, the loops still have work to do.
long wrapped_bounds(unsigned head, unsigned tail, size_t n, char c) {
  long count = 0;
  for (unsigned i = 0; i < tail - head; i++) count += 1; // is: parallel scalar-reduction guarded
  for (unsigned i = head; i != tail; i++) count += 10;   // is: parallel scalar-reduction guarded
  for (size_t i = n - 1; i != (size_t)-1; i--) count += 100;
  for (int i = 0; i < (unsigned char)c; i++) count += 1000;
  return count;
}

void hashes(double *a, int n) {
  for (int i = 1; i < n; i++) // is: sequential recurrence
    if ((uint64_t)i * 6364136223846793005u < 4000000000000000000u) a[i] = a[i - 1] + 1;
}

void disguised_offset(double *restrict out, const double *restrict in, size_t n, size_t offset) {
  for (size_t i = 0; i < n; i++) out[i] = i + offset < n ? in[i + offset] : 0;
}

void no_limit(double *a, int n, int limit, size_t wide_limit) {
  for (int i = 0; i < n; i++)
    if (i <= limit) a[i] += 1;
  for (size_t i = 0; i < (size_t)n; i++)
    if (i <= wide_limit) a[i] += 2;
}

long counts(unsigned char from, unsigned char to, short reach, int far, unsigned many, size_t huge) {
  long count = 0;
  for (unsigned char i = from; i < to; i++) count++;
  for (short i = -reach; i < reach; i++) count++;
  for (int i = -far; i < far; i += 1000000) count++;
  for (unsigned i = 0; i < many; i += 1000000) count++;
  for (int i = 10; i > huge; i--) count++;
  for (unsigned i = 0; i < (long)to; i += 2) count++;
  return count;
}

// On a GPU, GCC multiplies the step by the number of threads in an `int`.
// ACC-LABEL: void long_steps(
// ACC: num_workers(8)
// ACC: i += 400)
// ACC: acc parallel loop
// ACC-NOT: worker
// ACC: i += 3001)
// ACC: acc parallel loop
// ACC: for (long turn_number
void long_steps(double *a, int n) {
  for (int i = 0; i < n; i += 400) a[i] += 1;
  for (int i = 0; i < n; i += 3001) a[i] += 2;
  for (int i = 0; i < n; i += 4000) a[i] += 3;
}

int main(int argc, char **argv) {
  if (argc > 1) wrapped_bounds(rand(), rand(), rand(), rand());
  printf("%ld\n", wrapped_bounds(-3, 3, 10, -56));
  double *a = doubles(100), *b = doubles(100);
  hashes(a, 100), long_steps(a, 100), show(a, 100);
  disguised_offset(b, a, 100, -1), disguised_offset(a, b, 100, 1), show(a, 100);
  no_limit(a, 100, 5, 7), no_limit(a, 100, INT_MAX, SIZE_MAX), show(a, 100);
  printf("%ld %ld\n", counts(200, 3, 20000, 2000000000, 3000000000u, -1), counts(3, 200, 5, 9, 9, 2));
}
