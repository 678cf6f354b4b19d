// RUN: %verdicts %s
// RUN: check-rewrite %s %t
// RUN: FileCheck %s --input-file=%t/omp-target.cpp
// CHECK: map(tofrom: grid::cells[0:grid::size])
#include "data.h"

#include <algorithm>

namespace grid {
constexpr int size = 500;
double cells[size];
} // namespace grid

struct Series {
  int count;
  double *values;
  double total = 0;

  void add() {
    for (int i = 0; i < count; ++i) total += values[i]; // is: parallel array-reduction guarded
  }
};

static void scale(double (&array)[grid::size], const double &factor) {
  for (int i = 0; i < grid::size; ++i) array[i] *= factor; // is: parallel forall guarded
}

static double largest(const double *p, int n) {
  double most = 0;
  for (int i = 0; i < n; ++i) most = std::max(most, std::abs(p[i])); // is: parallel scalar-reduction
  return most;
}

int main() {
  fill(grid::cells, grid::size);
  for (int i = 0; i < grid::size; ++i) grid::cells[i] += i; // is: parallel forall
  for (double &cell : grid::cells) cell -= 1;               // is: parallel forall
  Series series{grid::size, grid::cells};
  series.add();
  scale(grid::cells, 2), scale(grid::cells, grid::cells[3]);
  printf("%g %g\n", series.total, largest(grid::cells, grid::size));
}
