// The sample's two passes, a stencil and a copy that finds the largest change, with a few points
// of a column for each thread.
#ifndef N
#define N 512
#endif
constexpr int SIDE = N;
#undef N // CUB uses the name.

#include "common.cuh"

constexpr double TOLERANCE = 0.02;
constexpr int N = SIDE, WIDTH = N + 2, ROWS = 4;

__global__ void relax(const double *__restrict__ phi, double *__restrict__ next) {
  int first = blockIdx.y * ROWS + 1, j = threadNumber();
  if (j < 1 || j > N) return;
  double column[ROWS + 2];
#pragma unroll
  for (int k = 0; k < ROWS + 2; k++) column[k] = phi[min(first - 1 + k, N + 1) * WIDTH + j];
#pragma unroll
  for (int k = 0; k < ROWS; k++) {
    int at = (first + k) * WIDTH + j;
    if (first + k <= N) next[at] = 0.25 * (column[k] + column[k + 2] + phi[at - 1] + phi[at + 1]);
  }
}

__global__ void accept(double *__restrict__ phi, const double *__restrict__ next, double *change) {
  int first = blockIdx.y * ROWS + 1, j = threadNumber();
  double largest = 0.0, value[ROWS];
  if (j >= 1 && j <= N) {
#pragma unroll
    for (int k = 0; k < ROWS; k++) {
      int at = min(first + k, N) * WIDTH + j;
      value[k] = next[at];
      largest = fmax(largest, fabs(value[k] - phi[at]));
    }
#pragma unroll
    for (int k = 0; k < ROWS; k++) phi[min(first + k, N) * WIDTH + j] = value[k];
  }
  raiseTo(change, largest);
}

__global__ void sum(const double *__restrict__ phi, double *total) {
  double part = 0.0;
  for (int j = threadIdx.x + 1; j <= N; j += BLOCK) part += phi[(blockIdx.x + 1) * WIDTH + j];
  addTo(total, part);
}

int main(int argc, char **argv) {
  int limit = argc > 1 ? atoi(argv[1]) : 10000;
  double *phi = zeros<double>((size_t)WIDTH * WIDTH), *next = zeros<double>((size_t)WIDTH * WIDTH);
  double *result = zeros<double>(1);
  std::vector<double> wall(WIDTH);
  for (int j = 0; j < WIDTH; j++) wall[j] = 100.0 * sin(PI * j / (N + 1));
  check(cudaMemcpy(phi, wall.data(), WIDTH * sizeof(double), cudaMemcpyHostToDevice));

  const dim3 grid(blocksFor(WIDTH), blocksFor(N, ROWS));
  int iterations = 0;
  double change = INFINITY;
  for (; change > TOLERANCE && iterations < limit; iterations++) {
    relax<<<grid, BLOCK>>>(phi, next);
    accept<<<grid, BLOCK>>>(phi, next, result);
    change = take(result);
  }
  sum<<<N, BLOCK>>>(phi, result);

  printf("%s after %d iterations\n", change > TOLERANCE ? "stopped" : "converged", iterations);
  printf("last change     %.10f\n", change);
  printf("mean potential  %.10f\n", take(result) / N / N);
  printf("near the wall   %.10f\n", toHost(phi + 2 * WIDTH + N / 2, 1)[0]);
}
