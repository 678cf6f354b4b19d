// RUN: %verdicts %s --emit=omp-target --cost-model=off
// RUN: %verdicts %s --emit=acc --cost-model=off
// RUN: check-rewrite %s %t
// RUN: FileCheck %s --input-file=%t/acc.c
#include "data.h"

static double *field, table[4][3], gain;
static struct { double low, *weights; } model;
static double later(int i);

static double sample(int i) { return gain * field[i + 1] + table[i % 4][1]; }

// CHECK: #pragma acc routine seq
// CHECK-NEXT: static inline double sample_device(int i, __typeof__(gain) gain, __typeof__(field) field,
// CHECK: out[i] = sample_device(i, gain, field, table) + later_device(i,
static void pass(int n, double *out) {
  for (int i = 0; i < n; i++) // is: parallel forall guarded
    out[i] = sample(i) + later(i);
}

static double later(int i) { return fmax(model.low, model.weights[i] * sample(i)); }

static double measured(int i) { return sizeof table + table[0][0] + field[i]; }

int main(void) {
  double *out = doubles(50);
  for (int round = 0; round < 3; round++) {
    field = doubles(51), model.weights = doubles(50), model.low = -round, gain = round + 0.5;
    fill(&table[0][0], 12), pass(50, out), pass(50, field), show(out, 50), show(field, 51);
  }
  for (int i = 0; i < 50; i++) out[i] = measured(i); // is: parallel forall declined:device-support
  show(out, 50);
}
