// RUN: %verdicts %s --emit=omp-target --cost-model=off
#include <math.h>

#define EACH(i) for (int i = 0; i < 100; i++)
double a[100];
long double precise[100];


static int halved(int n) { return n < 2 ? 0 : 1 + halved(n / 2); }

void text(int i) {
  EACH(k) a[k] = 0;                     // is: parallel forall declined:source-form
  for (a[0]++; i < 100; i++) a[i] = 0;  // is: sequential recurrence
  for (; i < 100; i++) a[i] = 0;        // is: parallel forall
  for (i = 0; i < 100; i++) a[i] = __LINE__; // is: parallel forall declined:source-form
  for (i = 0; i < 100; i++) {           // is: parallel forall declined:conditional-code
#ifdef SMOOTH
    a[i] += a[i - 1];
#endif
    a[i] *= 2;
  }
  for (i = 0; i < 100; i++) {           // is: parallel forall
#if 0
    a[i] += a[i - 1];
#endif
    a[i] *= 2;
  }
}

void device(double **restrict rows, double *restrict flat) {
  for (int i = 0; i < 100; i++) precise[i] = i;         // is: parallel forall declined:device-support
  for (int i = 0; i < 100; i++) a[i] = j0(a[i]);        // is: parallel forall declined:device-support
  for (int i = 0; i < 100; i++) a[i] = halved(i);       // is: parallel forall declined:device-support
  for (int r = 0; r < 9; r++)                           // is: parallel array-reduction declined:repetition
    for (int i = 0; i < 100; i++) a[i] += 1;            // is: parallel forall
  for (int i = 0; i < 100; i++) rows[i] = flat + 9 * i; // is: parallel forall declined:device-support
  for (int i = 0; i < 100; i++) ((char *)flat)[i] = 0; // is: parallel forall declined:unmappable
  for (int i = 0; i < 100; i++) {                       // is: parallel forall declined:large-private
    double scratch[100000];
    scratch[i] = a[i];
    a[i] = scratch[i];
  }
}

static void helper(void) {
  for (int i = 0; i < 100; i++) a[i] = 0; // is: parallel forall declined:has-directive
}

void directives(double m[100][100]) {
#pragma omp parallel for
  for (int i = 0; i < 100; i++)                // is: parallel forall declined:has-directive
    for (int j = 0; j < 100; j++) m[i][j] = 0; // is: parallel forall declined:has-directive
  for (int i = 0; i < 100; i++) {              // is: parallel forall declined:has-directive
    _Pragma("acc parallel loop") for (int j = 0; j < 100; j++) m[i][j] = 0;
  }
#pragma omp target data map(a)
  helper();
}
