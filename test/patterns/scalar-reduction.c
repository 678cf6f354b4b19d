// RUN: %verdicts %s
// RUN: check-rewrite %s %t
// RUN: FileCheck %s --input-file=%t/omp.c
#include "data.h"

#define MAX(x, y) ((x) > (y) ? (x) : (y))
enum { N = 3000 };
static double a[N];
static int k[N];

static void arithmetic(void) {
  double sum = 3, rest = 1000, scale = 1;
  unsigned product = 3;
  long count = 7;
  // CHECK: reduction(*: scale, product) reduction(+: sum, rest, count)
  for (int i = 0; i < N; i++) { // is: parallel scalar-reduction
    sum = a[i] + sum - 1;
    rest -= a[i];
    scale /= i % 2 ? 2 : 0.5;
    product *= 2u * i + 1;
    if (a[i] > 2) count++;
  }
  printf("%g %g %g %u %ld\n", sum, rest, scale, product, count);
}

static void bits_and_truth(void) {
  int all = -1, any = 0, odd = 0, sorted = 1, found = 0;
  // CHECK: reduction(&: all) reduction(&&: sorted) reduction(^: odd)
  // CHECK: reduction(|: any) reduction(||: found)
  for (int i = 0; i < N; i++) { // is: parallel scalar-reduction
    all &= k[i] | 0x700;
    any = any | k[i];
    odd ^= k[i];
    sorted = sorted && a[i] < 100;
    found = k[i] == 77 || found;
  }
  printf("%d %d %d %d %d\n", all, any, odd, sorted, found);
}

static void extrema(void) {
  double by_call = -100, by_choice = 100, by_macro = -100, by_if = 100;
  int filtered = -1;
  // CHECK: reduction(max: by_call, by_macro, filtered)
  // CHECK: reduction(min: by_choice, by_if)
  for (int i = 0; i < N; i++) { // is: parallel scalar-reduction
    by_call = fmax(by_call, a[i]);
    by_choice = by_choice < a[i] ? by_choice : a[i];
    by_macro = MAX(fabs(a[i]), by_macro);
    if (by_if >= a[i]) {
      by_if = a[i];
    }
    if (a[i] < 0 && k[i] > filtered) filtered = k[i];
  }
  printf("%g %g %g %g %d\n", by_call, by_choice, by_macro, by_if, filtered);
}

static void other_spellings(void) {
  double sum = 0, most = -100;
  long count = 0;
  for (int i = 0; i < N; i++) sum += a[i], count++;                   // is: parallel scalar-reduction
  for (int i = 0; i < N; i++) sum = a[i] > 0 ? sum + a[i] : sum;      // is: parallel scalar-reduction
  for (int i = 0; i < N; i++) sum = fma(a[i], 2, sum);                // is: parallel scalar-reduction
  for (int i = 0; i < N; i++) most = MAX(MAX(most, a[i]), -a[i]);     // is: parallel scalar-reduction
  for (int i = 0; i < N; i++) if (k[i] > most && i % 2) most = k[i];  // is: parallel scalar-reduction
  for (int i = 0; i < N; i++) sum = sum > 99 ? sum : sum + a[i];      // is: sequential recurrence
  for (int i = 0; i < N; i++) sum = a[i] > 15 ? 0 : sum + a[i];       // is: sequential recurrence
  for (int i = 0; i < N; i++) most = fmin(fmax(most, a[i]), k[i]);    // is: sequential recurrence
  printf("%g %g %ld\n", sum, most, count);
}

// Clang starts each thread's maximum at -DBL_MAX, which would replace an untouched -inf.
static void from_infinity(double above) {
  double best = -INFINITY;
  // CHECK: declare reduction(max_best : double
  // CHECK: reduction(max_best: best)
  for (int i = 0; i < N; i++) // is: parallel scalar-reduction
    if (a[i] > above) best = fmax(best, a[i]);
  printf("%g\n", best);
}

static int truth_from(int ok, int n) {
  for (int i = 0; i < n; i++) // is: parallel scalar-reduction guarded
    if (a[i] > 1000) ok = ok && k[i];
  return ok;
}

// CHECK-LABEL: near_misses
// CHECK-NOT: pragma
static void near_misses(const int *wide, const char *s, const char *t) {
  int truncated = 0, same = 1;
  short narrow = 0;
  double flipped = 0, mixed = 1, seen = 0, other = 0;
  for (int i = 0; i < N; i++) truncated += a[i];                    // is: sequential recurrence
  for (int i = 0; i < N; i++) flipped = a[i] - flipped;             // is: sequential recurrence
  for (int i = 0; i < 9; i++) { mixed += a[i]; mixed *= 2; }        // is: sequential recurrence
  for (int i = 0; i < N; i++) { seen += a[i] * (seen < 9); }        // is: sequential recurrence
  for (int i = 0; i < N; i++) if (a[i] > other) other = a[i] + 1;   // is: sequential recurrence
  for (int i = 0; i < N; i++) if (wide[i] > narrow) narrow = wide[i]; // is: sequential recurrence
  for (int i = 0; i < N; i++) same = same && s[i] == t[i];          // is: unknown short-circuit
  printf("%d %g %g %g %d %d\n", truncated, flipped, mixed, seen + other, narrow, same);
}

// CHECK-LABEL: int main
int main(int argc, char **argv) {
  fill(a, N);
  for (int i = 0; i < N; i++) k[i] = i * 7919 % 100003;
  arithmetic();
  bits_and_truth();
  extrema();
  other_spellings();
  from_infinity(0);
  from_infinity(1000);
  printf("%d %d\n", truth_from(5 * argc, N), truth_from(argc, N));
  near_misses(k, "same", "sane");
}
