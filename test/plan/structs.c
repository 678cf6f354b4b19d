// RUN: %verdicts %s --emit=omp-target --cost-model=off
// RUN: check-rewrite %s %t
// RUN: FileCheck %s --input-file=%t/omp-target.c
#include "data.h"

struct mesh { int cells; double scale, *x, *y; int *left; };
struct flags { unsigned seen : 1, kind : 3; };
union number { double real; long bits; };

static double gap(const struct mesh *m, int c) { return m->scale * (m->x[c] - m->x[m->left[c]]); }

// CHECK-LABEL: void gaps(
// CHECK: #pragma omp target data map(to: m[0:1])
// CHECK: m->x[
static void gaps(const struct mesh *m, double *out) {
  for (int c = 0; c < m->cells; c++) // is: parallel forall guarded
    out[c] = gap(m, c);
}

static void packed(int n, struct flags *restrict f, union number *restrict u) {
  for (int i = 0; i < n; i++) { // is: parallel forall
    f[i].seen = 1, f[i].kind = i;
    u[i].real = i;
  }
  for (int i = 1; i < n; i++) // is: sequential recurrence
    f[i].seen = f[i - 1].kind;
  for (int i = 1; i < n; i++) // is: sequential recurrence
    u[i].real = u[i - 1].bits >> 52;
}

// CHECK-LABEL: void add(
// CHECK: (PW_DISJOINT({{.*}}) || {{.*}} == {{.*}})
// CHECK: #pragma omp target data map(tofrom: c[0:n]) if(
static void add(int n, const double *a, const double *b, double *c) {
  for (int i = 0; i < n; i++) // is: parallel forall guarded
    c[i] = a[i] + 2 * b[i];
}

int main(int argc, char **argv) {
  struct mesh m = {50, 0.5, doubles(60), doubles(60), malloc(50 * sizeof(int))};
  for (int c = 0; c < 50; c++) m.left[c] = c * 7 % 60;
  gaps(&m, m.y), show(m.y, 60), gaps(&m, m.x), show(m.x, 60);
  add(60, m.x, m.x, m.y), add(60, m.x, m.y, m.x), add(60, m.y, m.y, m.y), add(59, m.x, m.y, m.x + 1);
  add(50, m.x, m.x + 5, m.y), show(m.x, 60), show(m.y, 60);
  struct flags f[40];
  union number u[40];
  packed(40, f, u), printf("%d %d %g\n", f[39].seen, f[38].kind, u[39].real);
}
