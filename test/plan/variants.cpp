// RUN: %verdicts %s --emit=omp-target --cost-model=off
// RUN: %verdicts %s --emit=acc --cost-model=off
// RUN: check-rewrite %s %t
// RUN: FileCheck %s --input-file=%t/omp-target.cpp
#include "data.h"
#include <vector>

struct Body { double x, mass; };

static double pull(const std::vector<Body> &bodies, size_t i) {
  double sum = 0;
  for (const Body &other : bodies) sum += other.mass * (other.x - bodies[i].x);
  return sum;
}

// CHECK: /* pwadvise: for the device, a copy of pull */
// CHECK: static inline double pull_device(size_t i,
// CHECK: for (const Body &other : PW_RANGE(bodies_data, bodies_size))
// CHECK: force_data[i] = pull_device(i, a_data, a_size) - pull_device(i, b_data, b_size);
static void forces(const std::vector<Body> &a, const std::vector<Body> &b, std::vector<double> &force) {
  for (size_t i = 0; i < force.size(); i++) // is: parallel forall
    force[i] = pull(a, i) - pull(b, i);
  for (double &f : force) // is: parallel forall
    for (const Body &body : a) f += body.mass;
}

class Rod {
public:
  explicit Rod(int n) : n(n), u(n) { fill(u.data(), n); }
  int size() const { return n; }

protected:
  static constexpr double rate = 0.25;
  int n;
  std::vector<double> u;
};

template <class T> class Heated : public Rod {
public:
  explicit Heated(int n) : Rod(n), next(n) {}

  void step() {
    for (int i = 0; i < size(); i++) // is: parallel forall
      next[i] = u[i] + rate * change(i);
    for (T value : next) printf("%g ", value);
  }

private:
  T flux(int i) const {
    if (i == 0 || i == n) return 0;
    return u[i] - u[i - 1];
  }

  T change(int i) const {
    const Heated &rod = *this;
    return rod.flux(i + 1) - flux(i);
  }

  std::vector<T> next;
};

static int grow(std::vector<double> &v, int i) {
  std::vector<double> *chosen = i > 3 ? &v : nullptr;
  return chosen != nullptr;
}

int main() {
  std::vector<Body> a(20), b(30, {1, 2});
  std::vector<double> force(20);
  for (int i = 0; i < 20; i++) a[i] = {i * 0.5, 3.0 - i};
  forces(a, b, force), show(force.data(), 20);
  Heated<double>(9).step(), Heated<float>(7).step();
  int count = 0;
  for (int i = 0; i < 9; i++) count += grow(force, i); // is: parallel scalar-reduction declined:device-support
  printf("%d\n", count);
}
