/* The speeds of molecules in an ideal gas: draws velocities, bins the speeds, and compares the
 * histogram with the Maxwell-Boltzmann distribution. Speeds are in units of sqrt(kT/m).
 *
 * usage: histogram [molecules] [bins]
 */
#include <math.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define PI 3.14159265358979323846
#define TOP_SPEED 5.0

/* The k-th number of a uniform stream in (0, 1), by the SplitMix64 hash. */
static double uniform(uint64_t k) {
  uint64_t z = (k + 1) * 0x9e3779b97f4a7c15ULL;
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9ULL;
  z = (z ^ (z >> 27)) * 0x94d049bb133111ebULL;
  z ^= z >> 31;
  return ((z >> 12) + 0.5) / 4503599627370496.0;
}

/* The Box-Muller transform. */
static double gaussian(uint64_t k) {
  return sqrt(-2.0 * log(uniform(2 * k))) * cos(2.0 * PI * uniform(2 * k + 1));
}

static double maxwell(double v) { return sqrt(2.0 / PI) * v * v * exp(-0.5 * v * v); }

/* Adds each speed to its bin, and returns how many were too fast for any. */
static long bin_speeds(long n, const double *speed, int bins, long *count, double *energy) {
  long overflow = 0;
  for (long i = 0; i < n; i++) {
    int b = (int)(speed[i] / TOP_SPEED * bins);
    if (b >= bins) {
      overflow++;
      continue;
    }
    count[b]++;
    energy[b] += 0.5 * speed[i] * speed[i];
  }
  return overflow;
}

int main(int argc, char **argv) {
  long n = argc > 1 ? atol(argv[1]) : 6000000;
  int bins = argc > 2 ? atoi(argv[2]) : 100;
  if (n < 1 || bins < 1 || bins > 1000000) {
    fprintf(stderr, "usage: histogram [molecules] [bins, 1 to 1000000]\n");
    return 2;
  }

  double *speed = calloc(n, sizeof(double));
  long *count = calloc(bins, sizeof(long));
  double *energy = calloc(bins, sizeof(double));
  if (!speed || !count || !energy) {
    fprintf(stderr, "histogram: out of memory\n");
    return 1;
  }

  for (long i = 0; i < n; i++) {
    double v[3];
    for (int d = 0; d < 3; d++)
      v[d] = gaussian(3 * i + d);
    speed[i] = sqrt(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
  }

  long overflow = bin_speeds(n, speed, bins, count, energy);

  const double width = TOP_SPEED / bins;
  double chi2 = 0.0, total_energy = 0.0;
  int mode = 0;
  for (int b = 0; b < bins; b++) {
    double expected = n * width * maxwell((b + 0.5) * width);
    chi2 += (count[b] - expected) * (count[b] - expected) / expected;
    total_energy += energy[b];
    if (count[b] > count[mode]) mode = b;
  }

  printf("%ld molecules in %d bins, %ld beyond the last\n", n, bins, overflow);
  printf("most probable speed  %.6f (%ld molecules)\n", (mode + 0.5) * width, count[mode]);
  printf("mean energy          %.10f\n", total_energy / n);
  printf("chi-squared per bin  %.8f\n", chi2 / bins);

  free(speed);
  free(count);
  free(energy);
  return 0;
}
