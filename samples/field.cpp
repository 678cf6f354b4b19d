// Two phases separating on a periodic square: the Allen-Cahn equation
// du/dt = laplace(u) + u - u^3, in explicit steps on a grid of unit spacing.
//
// usage: field [points per side] [time steps]
#include <algorithm>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <new>
#include <utility>
#include <vector>

class Field {
public:
  Field(int rows, int cols)
      : rows_(rows), cols_(cols), values_(static_cast<std::size_t>(rows) * cols) {}

  int rows() const { return rows_; }
  int cols() const { return cols_; }
  double &operator()(int i, int j) { return values_[i * cols_ + j]; }
  double operator()(int i, int j) const { return values_[i * cols_ + j]; }

  double laplacian(int i, int j) const {
    const Field &u = *this;
    int up = i == 0 ? rows_ - 1 : i - 1, down = i == rows_ - 1 ? 0 : i + 1;
    int left = j == 0 ? cols_ - 1 : j - 1, right = j == cols_ - 1 ? 0 : j + 1;
    return u(up, j) + u(down, j) + u(i, left) + u(i, right) - 4.0 * u(i, j);
  }

  Field &operator*=(double factor) {
    for (double &value : values_)
      value *= factor;
    return *this;
  }

  void addScaled(double factor, const Field &other) {
    for (std::size_t k = 0; k < values_.size(); ++k)
      values_[k] += factor * other.values_[k];
  }

  double mean() const {
    double sum = 0.0;
    for (double value : values_)
      sum += value;
    return sum / values_.size();
  }

  std::pair<double, double> range() const {
    double low = values_.front(), high = low;
    for (auto it = values_.begin(); it != values_.end(); ++it) {
      low = std::min(low, *it);
      high = std::max(high, *it);
    }
    return {low, high};
  }

private:
  int rows_, cols_;
  std::vector<double> values_;
};

static void rateOfChange(const Field &u, Field &rate) {
  for (int i = 0; i < u.rows(); ++i)
    for (int j = 0; j < u.cols(); ++j)
      rate(i, j) = u.laplacian(i, j) + u(i, j) * (1.0 - u(i, j) * u(i, j));
}

// The free energy per point, which every step lowers.
static double freeEnergy(const Field &u) {
  auto well = [](double value) { return 0.25 * (1.0 - value * value) * (1.0 - value * value); };
  double sum = 0.0;
  for (int i = 0; i < u.rows(); ++i)
    for (int j = 0; j < u.cols(); ++j)
      sum += well(u(i, j)) - 0.5 * u(i, j) * u.laplacian(i, j);
  return sum / u.rows() / u.cols();
}

static void simulate(int n, int steps) {
  Field u(n, n), rate(n, n);
  for (int i = 0; i < n; ++i)
    for (int j = 0; j < n; ++j)
      u(i, j) = 0.2 + std::sin(0.21 * i + std::cos(0.13 * j)) * std::cos(0.17 * j);
  u *= 0.1;

  const double dt = 0.05, before = freeEnergy(u);
  for (int t = 0; t < steps; ++t) {
    rateOfChange(u, rate);
    u.addScaled(dt, rate);
  }

  std::pair<double, double> range = u.range();
  std::printf("%d x %d points, %d steps\n", n, n, steps);
  std::printf("free energy  %.10f, from %.10f\n", freeEnergy(u), before);
  std::printf("mean         %.10f\n", u.mean());
  std::printf("range        %.10f to %.10f\n", range.first, range.second);
}

int main(int argc, char **argv) {
  int n = argc > 1 ? std::atoi(argv[1]) : 1024;
  int steps = argc > 2 ? std::atoi(argv[2]) : 200;
  if (n < 3 || n > 40000 || steps < 0) {
    std::fprintf(stderr, "usage: field [points per side, 3 to 40000] [time steps]\n");
    return 2;
  }

  try {
    simulate(n, steps);
  } catch (const std::bad_alloc &) {
    std::fprintf(stderr, "field: out of memory\n");
    return 1;
  }
  return 0;
}
