// A guard or a section must convert a value as the loop does.
// RUN: env PWADVISE_FLAGS=--tune check-rewrite %s %t omp omp-target acc cuda
// RUN: FileCheck %s --input-file=%t/acc.cpp
#include "data.h"
#include <vector>

enum class Field { X, Y, Z };

// CHECK-LABEL: void pick(
// CHECK: u[(long)f:
// CHECK: (long)Field::Z
static void pick(int n, Field f, double *v, const double *u) {
  for (int i = 0; i < n; i++) v[i] = u[i + static_cast<int>(f)];
  for (int i = 0; i < n; i++) v[i] += u[i + (int)Field::Z];
  for (int i = 0; i < n; i++) v[i] = v[i + int(f)] + 1;
}

struct Count {
  int k;
  explicit operator int() const { return k; }
  operator bool() const { return k != 0; }
};
struct Buffer {
  double *p;
  operator double *() const { return p; }
};

static void convert(Count n, Buffer v, double *__restrict w, const double *__restrict u) {
  for (int i = 0; i < int(n); i++) w[i] = u[i];
  for (int i = 0; i < n.k; i++) v[i] += u[i];
}

// CHECK-LABEL: void count(
// CHECK: each team fills bins of its own
static void count(int n, const double *x, std::vector<double> &h, double *__restrict g) {
  for (int i = 0; i < n; i++) h[fabs(x[i])]++;
  for (int i = 0; i < n; i++) g[(int)fabs(x[i])]++;
}

int main(int argc, char **) {
  const int n = 40 / argc;
  double *u = doubles(n + 2), *v = doubles(n + 2), *w = doubles(n);
  pick(n, Field(argc), v, u), pick(n, Field(argc - 1), v, u), show(v, n);
  convert(Count{n}, Buffer{v}, w, u), show(v, n), show(w, n);
  std::vector<double> h(n);
  count(n, u, h, w), show(h.data(), n), show(w, n);
}
