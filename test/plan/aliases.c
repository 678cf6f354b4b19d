// RUN: %verdicts %s --emit=omp-target --cost-model=off
// RUN: check-rewrite %s %t
// RUN: FileCheck %s --input-file=%t/omp-target.c
#include "data.h"

struct grid { int n; double *values; };
struct state { struct grid *grid; double step, *weights; };
struct totals { double sum, most; long count; };

// CHECK-LABEL: void advance(
// CHECK: double *s_grid_values = s->grid->values;
// CHECK: s_grid_values[0:s->grid->n]
// CHECK: s_grid_values[i] +=
static void advance(const struct state *s) {
  for (int i = 0; i < s->grid->n; i++) // is: parallel forall guarded
    s->grid->values[i] += s->weights ? s->weights[i] : s->step;
}

// CHECK-LABEL: void tally(
// CHECK: double t_sum = t->sum;
// CHECK: reduction(+: t_sum, t_count)
// CHECK: t->sum = t_sum;
static void tally(int n, const double *restrict a, struct totals *restrict t) {
  for (int i = 0; i < n; i++) { // is: parallel array-reduction
    t->sum += a[i];
    t->most = fmax(t->most, a[i]);
    t->count++;
  }
}

int main(int argc, char **argv) {
  struct grid grid = {300, doubles(300)};
  struct state state = {&grid, 0.5, NULL};
  advance(&state);
  state.weights = doubles(300), advance(&state);
  state.weights = grid.values, advance(&state);
  struct totals totals = {1, -INFINITY, 2};
  tally(300, grid.values, &totals), tally(argc - 1, NULL, NULL);
  printf("%g %g %ld\n", totals.sum, totals.most, totals.count), show(grid.values, 300);
}
