// Text that is moved or written out must mean what it did. Each shape must keep its output.
// RUN: check-rewrite %s %t omp omp-target acc cuda
#include "data.h"
#include <algorithm>
#include <vector>

static double dt = 2;
enum { K = 7 };
constexpr double ceiling = 3;

struct Position { double x; };
struct Particle : Position { double mass; };
static void place(Position &p, double x) { p = Position{x}; }

class Field {
public:
  explicit Field(int n) : d(n), e(n, 2.25) { fill(d.data(), n); }
  int size() const { return static_cast<int>(d.size()); }
  double scaled(int i) const { return d[i] * dt; }
  double times(int i) const { return d[i] * K; }
  double whole(int i) const { return std::max<int>(d[i], e[i]); }
  double shifted(int i) const { return d[i] + (bits - 6); }
  double operator()(int i) const { double x = d[i]; return x + 1; }
  double operator[](int i) const { double x = d[i]; return x - 1; }

  std::vector<double> d, e;
  unsigned bits : 3;
};

struct Solver {
  double dt = 5;
  void run(const Field &f, double *out) const {
    for (int i = 0; i < f.size(); i++) out[i] = f.scaled(i) + dt;
  }
};

static int made = 0;
struct Counted {
  double x;
  Counted() : x(0) { made++; }
};

int main() {
  Field f(20);
  f.bits = 5;
  double *out = doubles(20);
  Solver().run(f, out), show(out, 20);
  const int K = 10;
  for (int i = 0; i < f.size(); i++) out[i] += f.times(i) + K;
  for (int i = 0; i < f.size(); i++) out[i] += f.whole(i);
  for (int i = 0; i < f.size(); i++) out[i] += f.shifted(i);
  for (int i = 0; i < f.size(); i++) out[i] += f(i) * f[i];
  for (int i = 0; i < f.size(); i++) out[i] += std::min(f.d[i], ceiling);
  show(out, 20);

  std::vector<Particle> particles(8, Particle{{1}, 9});
  for (int i = 0; i < 8; i++) place(particles[i], i);
  Counted scratch;
  for (int i = 0; i < 8; i++) scratch.x = i, out[i] = scratch.x + particles[i].mass;
  show(out, 8), printf("%d\n", made);
}
