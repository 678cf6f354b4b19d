// New loops hide old variables, which code outside their text would go on using.
// RUN: check-rewrite %s %t omp
// RUN: FileCheck %s --input-file=%t/omp.cpp
#include <algorithm>
#include <cstdio>
#include <vector>

static int x[100], y[100], table[100][100];

// CHECK-LABEL: void compared(
// CHECK-NOT: w_rows
static void compared() {
  int *w = x, *end = w + 50;
  for (int i = 0; i < 100; i++) {
    for (int j = 0; j < 50; j++) w[j] = i + (int)(end - (w + j));
    for (int j = 0; j < 50; j++) table[i][j] += w[49 - j];
  }
}

static void captured(int *w) {
  auto get = [=](int j) { return w[j]; };
  for (int i = 0; i < 100; i++) {
    for (int j = 0; j < 50; j++) w[j] = i * j;
    for (int j = 0; j < 50; j++) table[i][j] += get(49 - j);
  }
}

// CHECK-LABEL: void totals(
// CHECK-NOT: a scan
static void totals() {
  int sum = 0;
  auto shifted = [&](int i) { return sum + i; };
  for (int i = 0; i < 100; i++) {
    sum += x[i];
    y[i] = shifted(i);
  }
}

// CHECK-LABEL: void distances(
// CHECK: a wavefront
// CHECK: /* rows */
static void distances(std::vector<std::vector<int>> &d, int n) {
  for (int i = 1; /* rows */ i < n; i++)
    for (int j = 1; j < n; j++)
      d[i][j] = std::min({d[i - 1][j] + 1, d[i][j - 1] + 1, d[i - 1][j - 1] + table[i][j] % 3});
}

// CHECK-LABEL: void chained(
// CHECK-COUNT-2: a scan
static void chained(std::vector<int> &v) {
  for (int i = 1; i < 100; i++) {
    y[i] = y[i] % 7 * 2;
    x[i] = x[i - 1] + y[i];
  }
  int sum = 0;
  for (int &each : v) {
    sum += each;
    each = sum;
  }
}

int main() {
  std::vector<std::vector<int>> d(100, std::vector<int>(100, 1));
  compared(), captured(x), totals(), distances(d, 100), chained(d[70]);
  for (int i = 0; i < 100; i++) printf("%d %d %d %d %d\n", x[i], y[i], table[i][i / 2], d[i][99], d[70][i]);
}
