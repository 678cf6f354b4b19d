// RUN: %verdicts %s --emit=omp-target --cost-model=off
// RUN: check-rewrite %s %t
// RUN: FileCheck %s --input-file=%t/omp-target.cpp
#include "data.h"
#include <complex>
#include <vector>

template <class T> class Grid {
public:
  Grid(int rows, int columns) : rows_(rows), columns_(columns), cells_(rows * columns, 1) {}
  T &operator()(int i, int j) { return cells_[i * columns_ + j]; }
  const T &operator()(int i, int j) const { return cells_[i * columns_ + j]; }
  int rows() const { return rows_; }
  int columns() const { return columns_; }

  void number() {
    for (int i = 0; i < rows_; i++) // is: parallel forall
      for (int j = 0; j < columns_; j++) (*this)(i, j) = i * i - j;
  }

  T sum() const {
    T total = 0;
    for (T cell : cells_) total += cell; // is: parallel scalar-reduction
    return total;
  }

private:
  int rows_, columns_;
  std::vector<T> cells_;
};

// CHECK-LABEL: void blur(
// CHECK: #pragma omp target teams
// CHECK-NOT: from(i, j)
// CHECK: sequential fallback
static void blur(const Grid<double> &from, Grid<double> &to) {
  for (int i = 1; i < from.rows(); i++) // is: parallel forall guarded
    for (int j = 0; j < from.columns(); j++) to(i, j) = from(i - 1, j) + from(i, j);
}

struct Vec {
  double x, y;
  Vec(double x = 0, double y = 0) : x(x), y(y) {}
  Vec operator+(const Vec &other) const { return Vec(x + other.x, y + other.y); }
  void stretch(double by) {
    x *= by;
    y *= by;
  }
};

static void move(std::vector<Vec> &points, Vec by) {
  for (Vec &point : points) { // is: parallel forall
    point = point + by;
    point.stretch(2);
  }
}

static double weigh(const std::vector<double> &v, double scale) {
  auto weight = [&](size_t i) { return scale * v[i]; };
  double s = 0;
  for (size_t i = 0; i < v.size(); i++) s += weight(i); // is: parallel scalar-reduction
  for (auto it = v.begin(); it != v.end(); ++it) s += *it; // is: parallel scalar-reduction
  return s;
}

static std::complex<double> dot(const std::vector<std::complex<double>> &z) {
  std::complex<double> s = 1;
  for (size_t i = 0; i < z.size(); i++) s += z[i] * z[i]; // is: parallel scalar-reduction
  return s;
}

static void table(std::vector<std::vector<double>> &t, int n, int m) {
  for (int i = 0; i < n; i++) // is: parallel forall
    for (int j = 0; j < m; j++) t[i][j] += i * j;
}

// Only one instantiation needs a guard, so both get it.
template <class T> static void shift(int n, const T *from, T *to) {
  for (int i = 0; i < n; i++) to[i] = from[i + 1]; // is: parallel forall guarded
}

static void near_misses(std::vector<double> &v, std::vector<bool> &bits) {
  double last = 0;
  auto next = [&](double x) { return last += x; };
  for (double &x : v) x = next(x); // is: sequential recurrence
  for (size_t i = 0; i < 9; i++) bits[i] = true; // is: unknown not-modelled
  for (size_t i = 0; i < 9; i++) v.push_back(i); // is: unknown not-modelled
}

int main() {
  Grid<double> a(12, 7), b(12, 7);
  Grid<int> c(5, 9);
  a.number(), c.number(), blur(a, b), blur(a, a);
  printf("%g %g %d\n", a.sum(), b.sum(), c.sum());
  std::vector<Vec> points(30, Vec(1, 2));
  move(points, Vec(0.5, 3)), printf("%g %g\n", points[0].x, points[29].y);
  std::vector<double> v(40), none;
  std::vector<bool> bits(9);
  float three[3] = {1, 2, 3}, two[2];
  shift(2, three, two), shift(39, v.data(), v.data()), printf("%g\n", two[1]);
  fill(v.data(), 40), near_misses(v, bits), printf("%g %g\n", weigh(v, 2), weigh(none, 2));
  std::complex<double> s = dot(std::vector<std::complex<double>>(25, {1, 2}));
  std::vector<std::vector<double>> t(6, v);
  table(t, 6, 40), printf("%g %g\n", s.real(), s.imag()), show(t[5].data(), 49);
}
