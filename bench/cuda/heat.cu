// A thread takes a few points of a column, and keeps their neighbours in registers.
#include "common.cuh"

constexpr int ROWS = 4;

__global__ void start(int n, double dx, double *u) {
  int i = blockIdx.y + 1, j = threadNumber();
  if (j >= 1 && j < n - 1) u[i * n + j] = 100.0 * sin(PI * i * dx) * sin(PI * j * dx);
}

__global__ void step(int n, double r, const double *__restrict__ u, double *__restrict__ next) {
  int first = blockIdx.y * ROWS + 1, j = threadNumber();
  if (j < 1 || j >= n - 1) return;
  double column[ROWS + 2];
#pragma unroll
  for (int k = 0; k < ROWS + 2; k++) column[k] = u[min(first - 1 + k, n - 1) * n + j];
#pragma unroll
  for (int k = 0; k < ROWS; k++) {
    int at = (first + k) * n + j;
    if (first + k < n - 1)
      next[at] = column[k + 1] +
                 r * (column[k] + column[k + 2] + u[at - 1] + u[at + 1] - 4.0 * column[k + 1]);
  }
}

__global__ void sum(int count, const double *__restrict__ u, double *total) {
  double part = 0.0;
  for (unsigned i = threadNumber(); i < count; i += WAVE * BLOCK) part += u[i];
  addTo(total, part);
}

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 2048, steps = argc > 2 ? atoi(argv[2]) : 100;
  const double r = 0.2, dx = 1.0 / (n - 1), dt = r * dx * dx;
  double *u = zeros<double>((size_t)n * n), *next = zeros<double>((size_t)n * n);
  double *total = zeros<double>(1);

  start<<<dim3(blocksFor(n), n - 2), BLOCK>>>(n, dx, u);
  for (int t = 0; t < steps; t++) {
    step<<<dim3(blocksFor(n), blocksFor(n - 2, ROWS)), BLOCK>>>(n, r, u, next);
    std::swap(u, next);
  }
  sum<<<WAVE, BLOCK>>>(n * n, u, total);

  double middle = sin(PI * (n / 2) * dx);
  printf("%d x %d points, %d steps\n", n, n, steps);
  printf("mean temperature    %.10f\n", take(total) / n / n);
  printf("centre temperature  %.10f\n", toHost(u + n / 2 * n + n / 2, 1)[0]);
  printf("exact solution      %.10f\n", 100.0 * middle * middle * exp(-2.0 * PI * PI * dt * steps));
}
