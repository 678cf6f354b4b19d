// However a directive is spelled, and wherever it stands, it is read with the names in scope there.
// RUN: %defects %s
#include <atomic>
#include <mutex>
#include <random>
#include <vector>

#define PARALLEL_FOR _Pragma("omp parallel for")
#define PRAGMA(text) _Pragma(#text)
#define SUM_OVER(variable) PRAGMA(omp parallel for reduction(+: variable))
#define COUNT (n + 1)

double spellings(int n, double *a) {
  double s = 0, t = 0;
  _Pragma("omp parallel for shared(s)") // finds: error race-reduction fix
  for (int i = 0; i < n; i++) s += a[i];
  PARALLEL_FOR // finds: error race-reduction
  for (int i = 0; i < n; i++) s += a[i];
  SUM_OVER(s)
  for (int i = 0; i < n; i++) s += a[i];
  // finds below: error race-shared fix
#  pragma   omp parallel for \
reduction(+: s) /* a comment */ \
      schedule(static)
  for (int i = 0; i < n; i++) t = a[i], s += t;
#pragma omp target teams distribute parallel for map(a[n > 0 ? 0 : 1:COUNT])
  for (int i = 0; i <= n; i++) a[i]++;
  if (n > 3)
#pragma omp atomic
    s += 1;
  else
    s -= 1;
#if 0
#pragma omp parallel for
#endif
  for (int i = 1; i < n; i++) a[i] = a[i - 1];
#ifdef _OPENMP
#pragma omp parallel for // finds: error race-dependence
#endif
  for (int i = 1; i < n; i++) a[i] = a[i - 1];
  return s;
}

template <class T> T sum(const std::vector<T> &v) {
  T s = 0;
#pragma omp parallel for // finds: error race-reduction fix
  for (std::size_t i = 0; i < v.size(); i++) s += v[i];
  return s;
}

template <class T> void unused(T *a) {
#pragma omp parallel for // finds: remark not-modelled
  for (int i = 1; i < 9; i++) a[i] = a[i - 1];
}

double both(const std::vector<int> &a, const std::vector<double> &b) { return sum(a) + sum(b); }

struct Grid {
  int n;
  double *cells, total;

  void scale(double &factor) {
#pragma omp target teams distribute parallel for map(cells[0:n])
    for (int i = 0; i < n; i++) cells[i] *= factor;
  }
  void add() {
#pragma omp parallel for // finds: error race-reduction fix
    for (int i = 0; i < n; i++) total += cells[i];
  }
};

void containers(std::vector<double> &v, std::vector<int> &kept, std::mutex &lock) {
  std::atomic<int> count(0);
#pragma omp parallel for
  for (double &x : v) x *= 2;
#pragma omp parallel for
  for (std::size_t i = 0; i < v.size(); i++) {
    std::vector<double> own(4);
    own[0] = v[i];
    v[i] = own[0];
    count++;
  }
#pragma omp parallel for // finds: warning race-dependence
  for (int i = 0; i < 99; i++) kept.push_back(i);
#pragma omp parallel for // finds: remark not-modelled
  for (int i = 0; i < 99; i++) {
    std::lock_guard<std::mutex> guard(lock);
    v[0] += i;
  }
  auto shift = [&](int n) {
#pragma omp parallel for // finds: error race-dependence
    for (int i = 1; i < n; i++) v[i] = v[i - 1];
  };
  shift(9);
}

void unseen(int);

void not_modelled(int n, double *a) {
#pragma omp metadirective when(device = {kind(gpu)}: teams loop) // finds: remark not-modelled
  for (int i = 0; i < n; i++) a[i]++;
#pragma omp parallel for vendor_speed(3) // finds: remark not-modelled
  for (int i = 0; i < n; i++) a[i]++;
#pragma omp parallel for // finds: remark not-modelled
  for (int i = 0; i < n; i++) unseen(i);
#pragma omp task // finds: remark not-modelled
  a[0]++;
}

void generators(int n, double *a) {
  std::mt19937 one(1);
#pragma omp parallel for
  for (int i = 0; i < n; i++) a[i] = one(); // finds: warning race-hidden-state
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
    std::mt19937 own(i);
    a[i] = own();
  }
}

void starts_empty(int n, double *a) {
  std::vector<double> w(3);
#pragma omp parallel for private(w) // finds: error race-firstprivate fix
  for (int i = 0; i < n; i++) w[0] = a[i], a[i] = w[0] * w[0];
}

struct Weight {
  double value = 5;
};

void starts_with_value(int n, double *a) {
  Weight weight;
#pragma omp parallel for private(weight)
  for (int i = 0; i < n; i++) a[i] *= weight.value;
}
