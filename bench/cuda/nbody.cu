// A few threads share each body, which fills the device, and read the others from tiles in shared
// memory. The arithmetic is the sample's, with its division and its square root.
#include "common.cuh"

constexpr double SOFTENING = 0.05;
constexpr int LANES = 16;

struct Body {
  double pos[3], vel[3], acc[3], mass;
};

// Calls visit(j, dx, dy, dz, r2, mass) for this thread's share of the bodies from `first` on.
template <class Visit> __device__ void forOthers(int n, const Body *b, int i, int first, Visit visit) {
  __shared__ double x[BLOCK], y[BLOCK], z[BLOCK], mass[BLOCK];
  const Body &own = b[min(i, n - 1)];
  const double x0 = own.pos[0], y0 = own.pos[1], z0 = own.pos[2];
  for (int tile = first; tile < n; tile += BLOCK) {
    const int t = threadIdx.x;
    const Body &other = b[min(tile + t, n - 1)];
    __syncthreads();
    x[t] = other.pos[0], y[t] = other.pos[1], z[t] = other.pos[2];
    mass[t] = tile + t < n ? other.mass : 0.0;
    __syncthreads();
#pragma unroll 4
    for (int k = t % LANES; k < BLOCK; k += LANES) {
      double dx = x[k] - x0, dy = y[k] - y0, dz = z[k] - z0;
      visit(tile + k, dx, dy, dz, dx * dx + dy * dy + dz * dz + SOFTENING * SOFTENING, mass[k]);
    }
  }
}

__global__ void accelerate(int n, Body *b) {
  int i = threadNumber() / LANES;
  double a[3] = {};
  forOthers(n, b, i, 0, [&](int, double dx, double dy, double dz, double r2, double mass) {
    double pull = mass / (r2 * sqrt(r2));
    a[0] += pull * dx, a[1] += pull * dy, a[2] += pull * dz;
  });
  for (int d = 0; d < 3; d++) {
    for (int gap = LANES / 2; gap > 0; gap /= 2) a[d] += __shfl_down_sync(~0u, a[d], gap);
    if (i < n && threadIdx.x % LANES == 0) b[i].acc[d] = a[d];
  }
}

__global__ void kick(int n, Body *b, double dt) {
  if (int i = threadNumber() / 3, d = threadNumber() % 3; i < n) b[i].vel[d] += dt * b[i].acc[d];
}

__global__ void drift(int n, Body *b, double dt) {
  if (int i = threadNumber() / 3, d = threadNumber() % 3; i < n) b[i].pos[d] += dt * b[i].vel[d];
}

__global__ void measure(int n, const Body *b, double *totals) {
  int i = threadNumber() / LANES;
  const Body &own = b[min(i, n - 1)];
  double potential = 0.0, weight = i < n && threadIdx.x % LANES == 0 ? own.mass : 0.0;
  forOthers(n, b, i, blockIdx.x * (BLOCK / LANES),
            [&](int j, double, double, double, double r2, double mass) {
              if (j > i) potential -= own.mass * mass / sqrt(r2);
            });
  const double *x = own.pos, *v = own.vel;
  addTo(&totals[0], 0.5 * weight * (v[0] * v[0] + v[1] * v[1] + v[2] * v[2]));
  addTo(&totals[1], potential);
  addTo(&totals[2], weight * (x[0] * v[1] - x[1] * v[0]));
}

static void report(const char *when, int n, const Body *b) {
  double *totals = zeros<double>(3);
  measure<<<blocksFor((size_t)n * LANES), BLOCK>>>(n, b, totals);
  const std::vector<double> sums = toHost(totals, 3);
  printf("%-5s  kinetic %.10f  total energy %.10f  angular momentum %.10f\n", when, sums[0],
         sums[0] + sums[1], sums[2]);
}

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 4096, steps = argc > 2 ? atoi(argv[2]) : 12;
  const double dt = 0.01, omega = 0.3;
  std::vector<Body> start(n);
  for (int i = 0; i < n; i++) {
    double r = cbrt((i + 0.5) / n), z = 2.0 * fmod(0.7548776662 * (i + 1), 1.0) - 1.0;
    double phi = 2.0 * PI * fmod(0.5698402910 * i, 1.0);
    double x = r * sqrt(1.0 - z * z) * cos(phi), y = r * sqrt(1.0 - z * z) * sin(phi);
    start[i] = {{x, y, r * z}, {-omega * y, omega * x, 0.0}, {}, 1.0 / n};
  }

  Body *bodies = toDevice(start);
  const unsigned pairs = blocksFor((size_t)n * LANES), parts = blocksFor(3L * n);
  printf("%d bodies, %d steps\n", n, steps);
  report("start", n, bodies);
  accelerate<<<pairs, BLOCK>>>(n, bodies);
  for (int t = 0; t < steps; t++) {
    kick<<<parts, BLOCK>>>(n, bodies, 0.5 * dt);
    drift<<<parts, BLOCK>>>(n, bodies, dt);
    accelerate<<<pairs, BLOCK>>>(n, bodies);
    kick<<<parts, BLOCK>>>(n, bodies, 0.5 * dt);
  }
  report("end", n, bodies);
}
