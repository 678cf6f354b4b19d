// Host code that reaches resident data by a back door. Each shape must keep its output.
// RUN: check-rewrite %s %t omp-target acc cuda
#include "data.h"
#include <algorithm>
#include <cstring>
#include <vector>

static void through_its_vector(int n) {
  std::vector<double> w(n, 1), old;
  double *p = w.data();
  for (int t = 0; t < 4; t++) {
    for (int i = 0; i < n; i++) p[i] += i;
    if (t == 1) old = w;
    if (t == 2) w.assign(n, 7);
  }
  show(p, n), show(old.data(), n);
}

static void through_the_swap(int n) {
  double *a = (double *)calloc(n, sizeof *a), *b = (double *)calloc(n, sizeof *b), *latest = a;
  for (int t = 0; t < 3; t++) {
    for (int i = 0; i < n; i++) b[i] = a[i] + i;
    double *x = a;
    a = b;
    b = x;
    latest = x;
  }
  show(latest, n);
}

struct Log {
  double *a;
  ~Log() { printf("%g\n", a[3]); }
};

static double keys[20];
struct Point { double x, y; };

static void through_other_code(int n, double *a, Point *points) {
  for (int t = 0; t < 3; t++) {
    Log log{a};
    for (int i = 0; i < n; i++) a[i] += t;
  }
  int order[4] = {0, 1, 2, 3};
  for (int t = 0; t < 3; t++) {
    for (int i = 0; i < 20; i++) keys[i] += (i * 5 + t) % 7;
    std::sort(order, order + 4, [](int i, int j) { return keys[i] < keys[j]; });
    printf("%d\n", order[0]);
  }
  double copy[8];
  for (int t = 0; t < 3; t++) {
    for (int i = 0; i < n; i++) points[i].x += i, points[i].y += t;
    memcpy(copy, &points[0].x, sizeof copy), show(copy, 8);
  }
}

int main() {
  through_its_vector(20), through_the_swap(20);
  through_other_code(20, doubles(20), (Point *)calloc(20, sizeof(Point)));
}
