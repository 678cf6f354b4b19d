// RUN: %verdicts %s
#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

double a[100];
volatile int port;
_Thread_local double own;
void elsewhere(int);
static double square(double x) { return x * x; }
static int next_id(void) { static int id; return id++; }
static int factorial(int n) { return n < 2 ? 1 : n * factorial(n - 1); }

int obstacles(int n, int step, double (*f)(double), double **rows) {
  for (int i = 0; i < n; i++) a[i] = square(a[i]) + fabs(a[i]); // is: parallel forall
  for (int i = 0; i < n; i++) { if (a[i] < 0) continue; a[i]++; } // is: parallel forall
  for (int i = 0; i < n; i++) switch (i % 3) { case 0: a[i] = 1; break; default: a[i]--; } // is: parallel forall
  for (int i = 0; i < n; i++) while (a[i] > 1) a[i] /= 2; // is: parallel forall
  for (int i = 0; i < n; i++) printf("%g", a[i]);         // is: sequential side-effect
  for (int i = 0; i < n; i++) a[i] = rand();              // is: sequential side-effect
  for (int i = 0; i < n; i++) a[i] = port;                // is: sequential side-effect
  for (int i = 0; i < n; i++) a[i] = own;                 // is: unknown side-effect
  for (int i = 0; i < n; i++) a[i] = next_id();           // is: sequential recurrence
  for (int i = 0; i < n; i++) elsewhere(i);               // is: unknown unknown-call
  for (int i = 0; i < n; i++) a[i] = factorial(i);        // is: parallel forall
  for (int i = 0; i < n; i++) a[i] = f(a[i]);             // is: unknown not-modelled
  for (int i = 0; i < n; i++) rows[i][0] = 1;             // is: parallel forall guarded
  for (int i = 0; i < n; i++) *(i & 1 ? a : *rows) = 1;   // is: unknown unknown-pointer
  for (int i = 0; i < n; i++) if (a[i] < 0) break;        // is: sequential early-exit
  for (int i = 0; i < n; i++) if (a[i] < 0) return i;     // is: sequential early-exit
  for (int i = 0; i < n; i++) if (a[i] < 0) exit(1);      // is: parallel forall
  for (int i = 0; i < n; i++) if (i == 9) exit(a[0]);     // is: sequential early-exit
  for (int i = 0; i < n; i++) if (a[i] < 0) goto out;     // is: unknown control-flow
  for (int i = 0; i < n; i += step) a[i] = 0;             // is: unknown loop-form
  for (int i = 1; i < n; i *= 2) a[i] = 0;                // is: unknown loop-form
  for (int i = 0; i < n; i++) if (a[i] < 0) i++;          // is: unknown loop-form
  for (int i = 0; i < n; i++) n -= a[i] < 0;              // is: unknown loop-form
  while (n--) a[n] = 0;                                   // is: parallel forall guarded
out:
  errno = 0;
  for (int i = 0; i < 100; i++) a[i] = sqrt(a[i]);        // is: sequential side-effect
  return errno;
}
