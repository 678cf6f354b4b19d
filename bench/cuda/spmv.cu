// A few neighbouring threads share each row, so that they read its entries together.
#include "common.cuh"

#include <algorithm>

constexpr int MAX_PER_ROW = 24, LANES = 4;

struct Matrix {
  int rows;
  const int *__restrict__ rowStart, *__restrict__ col;
  const double *__restrict__ val;
};

static int randomBelow(int limit) {
  static unsigned long long state = 1;
  state = state * 6364136223846793005ULL + 1442695040888963407ULL;
  return (int)((state >> 33) % limit);
}

__global__ void multiply(Matrix a, const double *__restrict__ x, double *__restrict__ y) {
  int i = threadNumber() / LANES, lane = threadIdx.x % LANES;
  double sum = 0.0;
  if (i < a.rows)
    for (int k = a.rowStart[i] + lane, end = a.rowStart[i + 1]; k < end; k += LANES)
      sum += a.val[k] * x[a.col[k]];
  for (int gap = LANES / 2; gap > 0; gap /= 2) sum += __shfl_down_sync(~0u, sum, gap);
  if (i < a.rows && lane == 0) y[i] = sum;
}

__global__ void addTransposed(Matrix a, const double *__restrict__ x, double *y) {
  int i = threadNumber() / LANES, lane = threadIdx.x % LANES;
  if (i >= a.rows) return;
  double factor = x[i];
  for (int k = a.rowStart[i] + lane, end = a.rowStart[i + 1]; k < end; k += LANES)
    atomicAdd(&y[a.col[k]], a.val[k] * factor);
}

__global__ void fill(int n, double value, double *x) {
  for (int i = threadNumber(); i < n; i += WAVE * BLOCK) x[i] = value;
}

__global__ void sumSquares(int n, const double *__restrict__ x, double *total) {
  double part = 0.0;
  for (int i = threadNumber(); i < n; i += WAVE * BLOCK) part += x[i] * x[i];
  addTo(total, part);
}

__global__ void divide(int n, double length, double *x) {
  for (int i = threadNumber(); i < n; i += WAVE * BLOCK) x[i] /= length;
}

static double normalise(int n, double *x) {
  static double *squares = zeros<double>(1);
  sumSquares<<<WAVE, BLOCK>>>(n, x, squares);
  double length = sqrt(take(squares));
  divide<<<WAVE, BLOCK>>>(n, length, x);
  return length;
}

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 300000, iterations = argc > 2 ? atoi(argv[2]) : 50;
  std::vector<int> rowStart(n + 1);
  for (int i = 0; i < n; i++) rowStart[i + 1] = rowStart[i] + 1 + randomBelow(MAX_PER_ROW);
  std::vector<int> col(rowStart[n]);
  std::vector<double> val(rowStart[n]);
  for (int i = 0; i < n; i++)
    for (int k = rowStart[i]; k < rowStart[i + 1]; k++) {
      col[k] = randomBelow(8) == 0 ? randomBelow(n) : (i + randomBelow(200)) % n;
      val[k] = 0.5 + randomBelow(1000) / 1000.0;
    }

  const Matrix a = {n, toDevice(rowStart), toDevice(col), toDevice(val)};
  double *hub = zeros<double>(n), *authority = zeros<double>(n), sigma = 0.0;
  fill<<<WAVE, BLOCK>>>(n, 1.0, authority);
  for (int it = 0; it < iterations; it++) {
    multiply<<<blocksFor((size_t)n * LANES), BLOCK>>>(a, authority, hub);
    normalise(n, hub);
    fill<<<WAVE, BLOCK>>>(n, 0.0, authority);
    addTransposed<<<blocksFor((size_t)n * LANES), BLOCK>>>(a, hub, authority);
    sigma = normalise(n, authority);
  }

  const std::vector<double> scores = toHost(authority, n);
  int best = std::max_element(scores.begin(), scores.end()) - scores.begin();
  printf("%d rows, %d entries, %d iterations\n", n, rowStart[n], iterations);
  printf("largest singular value  %.10f\n", sigma);
  printf("best authority          page %d, score %.10f\n", best, scores[best]);
}
