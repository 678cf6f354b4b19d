// A call in a kernel goes to the function that it went to on the host.
// RUN: check-rewrite %s %t cuda
// RUN: FileCheck %s --input-file=%t/cuda.cu
// RUN: exits 1 grep "not rewritten" %t/cuda.report
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>

enum { N = 50 };
static double in[N], out[N];

struct Dual { double value, slope; };
static Dual exp(Dual x) {
  const double value = exp(x.value);
  return {value, value * x.slope};
}

// CUDA has a `max` of its own at file scope.
static int max(int a, int b) {
  if (a < b) return b;
  return a;
}

static void print() {
  double sum = 0;
  for (int i = 0; i < N; i++) printf("%.12g ", sum += out[i]);
}

// CHECK: input_cu::max(in[i], in[i] / 2) + std::max(input_cu::sqrt(float(i)), 2.0)
int main() {
  for (int i = 0; i < N; i++) in[i] = i * 0.3 - 5;
  for (int i = 0; i < N; i++) out[i] = ::max(in[i], in[i] / 2) + std::max(::sqrt(float(i)), 2.0);
  print();
  // Without <math.h> and <stdlib.h>, the plain names are C's.
  for (int i = 0; i < N; i++) out[i] = abs(in[i]) + std::abs(in[i]) + sqrt(float(i)) + std::sqrt(float(i));
  print();
  for (int i = 0; i < N; i++) out[i] = exp(Dual{in[i], 2}).slope;
  print();
}
