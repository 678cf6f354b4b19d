// RUN: %verdicts %s --emit=omp-target --cost-model=off
// RUN: check-rewrite %s %t
#include "data.h"

#include <array>
#include <complex>
#include <memory>
#include <vector>

static void shift(const std::vector<double> &in, std::vector<double> &out) {
  for (std::size_t i = 1; i < out.size(); ++i) out[i] = in[i - 1] + 1; // is: parallel forall guarded
}

// The directive for the body and the new header's brace go on one line. No earlier line instantiates
// the type of the bins.
static void tally(const std::vector<int> &keys, std::array<long, 5> &bins) {
  for (int key : keys) bins[key] += 2; // is: parallel sparse-reduction
}

class Rod {
public:
  explicit Rod(int n) : heat(n, 1.0), spare(new double[n]) {}

  double cool() {
    for (std::size_t i = 0; i < heat.size(); ++i) { // is: parallel array-reduction
      spare[i] = heat[i] * loss + i;
      energy += spare[i];
    }
    return energy;
  }

private:
  std::vector<double> heat;
  std::unique_ptr<double[]> spare;
  double loss = 0.5, energy = 2;
};

template <class T> T twice_the_last(T factor) {
  std::vector<T> x(50, factor), y(50);
  for (int i = 0; i < 50; i++) y[i] = factor * x[i] + T(i); // is: parallel forall
  return y[49];
}

template <int Back> void not_in_every_instance(double *p) {
  for (int i = 1; i < 50; i++) p[i] = p[i - Back] + 1; // is: sequential recurrence
}

struct Keep { void operator()(double *) const {} };
static double named[100], current;
static double plus(double x, double y = current) { return x + y; }

static void near_misses() {
  std::unique_ptr<double[], Keep> view(named);
  for (int i = 0; i < 99; i++) view[i + 1] = named[i] + 1; // is: parallel forall guarded
  for (int i = 0; i < 99; i++) {                           // is: unknown not-modelled
    current = named[i];
    named[i] = plus(1);
  }
  show(named, 100);
}

int main() {
  near_misses();
  std::vector<double> a(100, 1), b(100, 2);
  for (int i = 0; i < 100; ++i) a[i] = b[99 - i] + i; // is: parallel forall
  shift(a, b), shift(a, a), show(a.data(), 100), show(b.data(), 100);

  std::array<double, 8> small{};
  for (std::size_t i = 0; i < small.size(); ++i) small[i] = a[i]; // is: parallel forall
  show(small.data(), 8);

  std::array<long, 5> bins{};
  tally({1, 3, 3, 4}, bins), printf("%ld\n", bins[3]);

  std::vector<bool> bits(100);
  for (int i = 0; i < 100; ++i) bits[i] = i % 2; // is: unknown not-modelled

  std::complex<double> z = twice_the_last(std::complex<double>(1, 2)), sum = 0;
  for (int i = 0; i < 100; ++i) sum += z; // is: parallel scalar-reduction
  printf("%g %d %g %g\n", Rod(70).cool(), twice_the_last(3), z.real(), sum.imag());
  not_in_every_instance<0>(a.data()), not_in_every_instance<1>(a.data()), show(a.data(), 100);
}
