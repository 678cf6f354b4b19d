// Each warp fills bins of its own in shared memory, and its block adds them to the result once.
#include "common.cuh"

#include <cstdint>

using Count = unsigned long long;
constexpr double TOP_SPEED = 5.0;
constexpr int WARPS = BLOCK / 32, MOST_BINS = 256;

__device__ double uniform(uint64_t k) {
  uint64_t z = (k + 1) * 0x9e3779b97f4a7c15ULL;
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9ULL;
  z = (z ^ (z >> 27)) * 0x94d049bb133111ebULL;
  z ^= z >> 31;
  return ((z >> 12) + 0.5) / 4503599627370496.0;
}

__global__ void draw(long n, double *speed) {
  long i = threadNumber();
  if (i >= n) return;
  double squares = 0.0;
  for (uint64_t k = 3 * i; k < 3 * i + 3; k++) {
    double v = sqrt(-2.0 * log(uniform(2 * k))) * cos(2.0 * PI * uniform(2 * k + 1));
    squares += v * v;
  }
  speed[i] = sqrt(squares);
}

__global__ void binSpeeds(long n, const double *__restrict__ speed, int bins, Count *count,
                          double *energy, Count *overflow) {
  __shared__ unsigned counts[WARPS][MOST_BINS];
  __shared__ double energies[WARPS][MOST_BINS];
  int warp = threadIdx.x / 32;
  for (int b = threadIdx.x % 32; b < bins; b += 32) counts[warp][b] = 0, energies[warp][b] = 0.0;
  __syncwarp();

  Count beyond = 0;
  for (long i = threadNumber(); i < n; i += WAVE * BLOCK) {
    double v = speed[i];
    int b = (int)(v / TOP_SPEED * bins);
    if (b >= bins) {
      beyond++;
      continue;
    }
    atomicAdd(&counts[warp][b], 1u);
    atomicAdd(&energies[warp][b], 0.5 * v * v);
  }
  addTo(overflow, beyond);

  if (int b = threadIdx.x; b < bins) {
    Count number = 0;
    double sum = 0.0;
    for (int w = 0; w < WARPS; w++) number += counts[w][b], sum += energies[w][b];
    atomicAdd(&count[b], number);
    atomicAdd(&energy[b], sum);
  }
}

int main(int argc, char **argv) {
  long n = argc > 1 ? atol(argv[1]) : 6000000;
  int bins = argc > 2 ? atoi(argv[2]) : 100;
  if (bins > MOST_BINS) return fprintf(stderr, "at most %d bins\n", MOST_BINS), 2;
  double *speed = zeros<double>(n), *energies = zeros<double>(bins);
  Count *counts = zeros<Count>(bins), *overflow = zeros<Count>(1);
  draw<<<blocksFor(n), BLOCK>>>(n, speed);
  binSpeeds<<<WAVE, BLOCK>>>(n, speed, bins, counts, energies, overflow);

  const std::vector<Count> count = toHost(counts, bins);
  const std::vector<double> energy = toHost(energies, bins);
  const double width = TOP_SPEED / bins;
  double chi2 = 0.0, totalEnergy = 0.0;
  int mode = 0;
  for (int b = 0; b < bins; b++) {
    double v = (b + 0.5) * width, expected = n * width * sqrt(2.0 / PI) * v * v * exp(-0.5 * v * v);
    chi2 += (count[b] - expected) * (count[b] - expected) / expected;
    totalEnergy += energy[b];
    if (count[b] > count[mode]) mode = b;
  }

  printf("%ld molecules in %d bins, %llu beyond the last\n", n, bins, take(overflow));
  printf("most probable speed  %.6f (%llu molecules)\n", (mode + 0.5) * width, count[mode]);
  printf("mean energy          %.10f\n", totalEnergy / n);
  printf("chi-squared per bin  %.8f\n", chi2 / bins);
}
