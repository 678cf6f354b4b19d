// A kernel takes along what its function's namespace, class and template let it name.
// RUN: check-rewrite %s %t cuda
// RUN: FileCheck %s --input-file=%t/cuda.cu
// RUN: FileCheck %s --input-file=%t/cuda.cpp --check-prefix=HOST
// RUN: exits 1 grep "input.cpp.*not rewritten" %t/cuda.report
#include "data.h"

#include <algorithm>
#include <array>
#include <complex>
#include <vector>

// CHECK-LABEL: namespace input_cu {
// CHECK: namespace geometry {
// CHECK: struct Vec {
// CHECK: __device__ double dot(const Vec &other) const
// CHECK-NOT: print
namespace geometry {

constexpr int Size = 90;

struct Vec {
  double x, y;
  double dot(const Vec &other) const {
    double sum = x * other.x;
    return sum + y * other.y;
  }
  void print() const { printf("%g %g\n", x, y); }
};

void project(std::vector<Vec> &all, const Vec &axis) {
  using std::max;
  for (Vec &each : all) each.x = max(each.dot(axis), -4.0);
}

} // namespace geometry

// CHECK: class Table {
// CHECK-NEXT: public:
// CHECK: own_object->cells[i] = std::min({i, +Limit, own_least});
class Table {
  static constexpr int Limit = 40;
  int cells[geometry::Size] = {};
  int least = 33;

public:
  int refill() {
    for (int i = 0; i < geometry::Size; i++) cells[i] = std::min({i, Limit, least});
    return cells[20] + cells[80];
  }
};

// CHECK: using T = float;
// CHECK: constexpr auto Power = (int)2;
// CHECK: using T = std::complex<double>;
// HOST: static_assert({{.*}}__is_same(T, float)
// HOST: has no kernel for this instantiation
template <class T, int Power> T raised(T factor) {
  std::vector<T> values(60, T(1));
  for (size_t i = 0; i < values.size(); i++)
    for (int k = 0; k < Power; k++) values[i] *= factor + T(0);
  return values.back();
}

int main() {
  std::vector<geometry::Vec> all(geometry::Size);
  fill(&all[0].x, 2 * geometry::Size);
  geometry::project(all, {2, -1});
  show(&all[0].x, 2 * geometry::Size);
  all[1].print();

  std::array<double, 50> doubled;
  auto twice = [](int value) {
    const int result = 2 * value;
    return result;
  };
  for (int i = 0; i < 50; i++) doubled[i] = twice(i);
  printf("%g %d %g %g\n", doubled[49], Table().refill(), raised<float, 2>(3),
         raised<std::complex<double>, 3>({1, 1}).imag());
}
