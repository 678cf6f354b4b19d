// The sample's layout. In a sweep a thread takes one row of a link, which is all that the same row
// of the product needs, and moves each complex number as one 16-byte word.
#include "common.cuh"

struct Su3 {
  double2 e[3][3];
};

struct Site {
  Su3 link[4];
  int up[4];
};

__device__ double2 rowTimesColumn(const double2 *row, const Su3 &b, int j) {
  double2 sum = {0.0, 0.0};
  for (int k = 0; k < 3; k++) {
    double2 x = row[k], y = b.e[k][j];
    sum.x += x.x * y.x - x.y * y.y;
    sum.y += x.x * y.y + x.y * y.x;
  }
  return sum;
}

__host__ __device__ Su3 rotation(int fixed, double angle, double phase) {
  const int p = (fixed + 1) % 3, q = (fixed + 2) % 3;
  const double c = cos(angle), re = sin(angle) * cos(phase), im = sin(angle) * sin(phase);
  Su3 m;
  for (int i = 0; i < 3; i++)
    for (int j = 0; j < 3; j++)
      m.e[i][j] = i == j             ? double2{i == fixed ? 1.0 : c, 0.0}
                  : i == p && j == q ? double2{re, im}
                  : i == q && j == p ? double2{-re, im}
                                     : double2{0.0, 0.0};
  return m;
}

__global__ void warmStart(Site *lattice, int side, int volume) {
  int s = threadNumber() / 4, mu = threadNumber() % 4, stride = 1;
  if (s >= volume) return;
  for (int d = 0; d < mu; d++) stride *= side;
  lattice[s].up[mu] = s / stride % side == side - 1 ? s - (side - 1) * stride : s + stride;
  Su3 a = rotation(mu % 3, 0.4 * sin(1.7 * s + mu), 0.9 * s);
  Su3 b = rotation((mu + 1) % 3, 0.4 * cos(2.3 * s - mu), 0.4 * s);
  for (int i = 0; i < 3; i++)
    for (int j = 0; j < 3; j++) lattice[s].link[mu].e[i][j] = rowTimesColumn(a.e[i], b, j);
}

__global__ void sweep(Site *lattice, int volume, const Su3 *__restrict__ twist) {
  unsigned s = threadNumber() / 12, mu = threadNumber() / 3 % 4, i = threadNumber() % 3;
  if (s >= volume) return;
  double2 *row = lattice[s].link[mu].e[i];
  const double2 old[3] = {row[0], row[1], row[2]};
  for (int j = 0; j < 3; j++) row[j] = rowTimesColumn(old, twist[mu], j);
}

// A thread for each row of each of a site's six squares.
__global__ void addSquares(const Site *__restrict__ lattice, int volume, double *total) {
  double sum = 0.0;
  for (long t = threadNumber(); t < 18L * volume; t += WAVE * BLOCK) {
    int square = t / 3 % 6, i = t % 3;
    int mu = square < 1 ? 1 : square < 3 ? 2 : 3, nu = square - mu * (mu - 1) / 2;
    const Site &here = lattice[t / 18];
    for (int j = 0; j < 3; j++) {
      double2 one = rowTimesColumn(here.link[mu].e[i], lattice[here.up[mu]].link[nu], j);
      double2 other = rowTimesColumn(here.link[nu].e[i], lattice[here.up[nu]].link[mu], j);
      sum += one.x * other.x + one.y * other.y;
    }
  }
  addTo(total, sum);
}

__global__ void addTraces(const Site *__restrict__ lattice, int volume, double *total) {
  double sum = 0.0;
  for (long t = threadNumber(); t < 12L * volume; t += WAVE * BLOCK)
    sum += lattice[t / 12].link[t / 3 % 4].e[t % 3][t % 3].x;
  addTo(total, sum);
}

int main(int argc, char **argv) {
  int side = argc > 1 ? atoi(argv[1]) : 16, sweeps = argc > 2 ? atoi(argv[2]) : 100;
  int volume = side * side * side * side;
  Site *lattice = zeros<Site>(volume);
  double *total = zeros<double>(1);
  auto plaquette = [&] {
    addSquares<<<WAVE, BLOCK>>>(lattice, volume, total);
    return take(total) / (18.0 * volume);
  };
  std::vector<Su3> twists;
  for (int mu = 0; mu < 4; mu++) twists.push_back(rotation(mu % 3, 0.002 * (mu + 1), 0.5 * mu));
  const Su3 *twist = toDevice(twists);

  warmStart<<<blocksFor(4L * volume), BLOCK>>>(lattice, side, volume);
  printf("%d^4 sites, %d sweeps\n", side, sweeps);
  printf("plaquette before  %.10f\n", plaquette());
  for (int t = 0; t < sweeps; t++) sweep<<<blocksFor(12L * volume), BLOCK>>>(lattice, volume, twist);
  printf("plaquette after   %.10f\n", plaquette());
  addTraces<<<WAVE, BLOCK>>>(lattice, volume, total);
  printf("mean link trace   %.10f\n", take(total) / (12.0 * volume));
}
