// In a long function, only the statements that bear on a question are looked at.
// RUN: %verdicts %s
#include <stdlib.h>

#define TEN(x) x x x x x x x x x x
#define FILLER TEN(TEN({ int spare = n + 1; p[0] += spare; }))

void defined(double *p, int n) {
  int half = n;
  FILLER
  int gap = half + 1;
  FILLER
  for (int i = 0; i < n; i++) p[i] = p[i + gap]; // is: parallel forall
  gap = rand();
  FILLER
  for (int i = 0; i < n; i++) p[i] = p[i + gap]; // is: parallel forall guarded
}

void tested(double *p, int n, int gap) {
  FILLER
  for (int i = 0; i < n; i++) p[i] = p[i + gap]; // is: parallel forall guarded
  int room = gap - n;
  FILLER
  if (room < 0) return;
  FILLER
  for (int i = 0; i < n; i++) p[i] = p[i + gap]; // is: parallel forall
}

void enclosed(double *p, int n, int gap) {
  int room = gap - n;
  FILLER
  if (room >= 0)
    for (int i = 0; i < n; i++) p[i] = p[i + gap]; // is: parallel forall
  else
    for (int i = 0; i < n; i++) p[i] = p[i + 1] * p[i]; // is: sequential recurrence
}

// A value is live across any number of statements and loops that may leave it alone.
// RUN: pwadvise %s --emit=omp --cost-model=off --function=live | FileCheck %s
// CHECK-LABEL: {{^}}double live(
// CHECK: parallel for private(t){{$}}
// CHECK: parallel for lastprivate(t)
// CHECK: parallel for lastprivate(t)
// CHECK: parallel for private(t){{$}}
double live(double *p, int n, int stops) {
  double t = 0;
  for (int i = 0; i < 9000; i++) t = p[i], p[i] = t * t;
  FILLER
  t = 1;
  for (int i = 0; i < 9000; i++) t = p[i], p[i] = t * t;
  FILLER
  for (int i = 0; i < n; i++) t = p[i], p[i] = t * t;
  FILLER
  if (stops) return t;
  for (int i = 0; i < 9000; i++) t = p[i], p[i] = t * t;
  FILLER
  return 0;
}

void offsets(double *p, double (*m)[4], int n) {
  for (int i = 0; i < n; i++) // is: parallel forall
    p[3 * i] = 0, p[3 * i + 1] = 1, p[3 * i + 2] = 2;
  for (int i = 0; i < n; i++) // is: sequential recurrence
    p[3 * i + 1] = 1, p[3 * i + 2] = 2, p[3 * i + 3] = p[3 * i] * p[3 * i];
  for (int i = 1; i < n; i++) // is: parallel forall
    m[i][0] = m[i - 1][1], m[i][2] = m[i - 1][3];
  for (int i = 1; i < n; i++) // is: sequential recurrence
    m[i][0] = m[i - 1][1], m[i][2] = m[i - 1][2] * m[i - 1][2];
}
