// RUN: check-rewrite %s %t
// RUN: FileCheck %s --input-file=%t/omp-target.cpp
#include "data.h"
#include <iostream>
#include <stdexcept>
#include <vector>

static void smooth(const std::vector<double> &u, std::vector<double> &v) {
  for (size_t i = 1; i + 1 < u.size(); i++) v[i] = floor(u[i - 1] + u[i + 1]) / 2;
}

// CHECK-LABEL: void evolve(
// CHECK: #pragma omp target enter data
// CHECK: PW_AT_EXIT(
// CHECK: #pragma omp target update from(
// CHECK: throw
static void evolve(std::vector<double> &u, std::vector<double> &v, int steps) {
  std::vector<double> history;
  for (int t = 0; t < steps; t++) {
    smooth(u, v);
    std::swap(u, v);
    if (t % 2 == 0) std::cout << u[3] << std::endl;
    history.push_back(u[5]);
    if (t == 5) throw std::runtime_error("too long");
  }
  show(history.data(), steps);
}

// CHECK-LABEL: void grows(
// CHECK-NOT: target {{(enter )?}}data
// CHECK: push_back
static void grows(std::vector<double> &u) {
  for (int t = 0; t < 20; t++) {
    for (size_t i = 0; i < u.size(); i++) u[i] += t;
    u.push_back(t);
  }
}

// CHECK-LABEL: void pointers(
// CHECK: #pragma omp target data
static void pointers(int n, double *a, double *b) {
  for (int t = 0; t < 5; t++) {
    for (int i = 0; i < n; i++) b[i] = a[n - 1 - i] + t;
    std::swap(a, b);
  }
}

int main() {
  std::vector<double> u(30), v(30), longer(31);
  fill(u.data(), 30), evolve(u, v, 3), evolve(u, longer, 2);
  try {
    evolve(u, v, 9);
  } catch (const std::exception &) {
    show(u.data(), 30), show(v.data(), 30);
  }
  pointers(30, u.data(), v.data()), grows(u), show(u.data(), 50), show(v.data(), 30);
}
