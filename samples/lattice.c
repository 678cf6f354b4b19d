/* An SU(3) gauge field on a periodic four-dimensional lattice. Each sweep multiplies every link,
 * a 3x3 complex matrix, by a constant one for its direction; the plaquette is measured before and
 * after.
 *
 * usage: lattice [sites per side] [sweeps]
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
  double re, im;
} dcomplex;

typedef struct {
  dcomplex e[3][3];
} su3_matrix;

typedef struct {
  su3_matrix link[4];
  int up[4]; /* the next site in each direction */
} site;

/* c = a b */
static void su3_multiply(const su3_matrix *a, const su3_matrix *b, su3_matrix *c) {
  for (int i = 0; i < 3; i++)
    for (int j = 0; j < 3; j++) {
      dcomplex sum = {0.0, 0.0};
      for (int k = 0; k < 3; k++) {
        sum.re += a->e[i][k].re * b->e[k][j].re - a->e[i][k].im * b->e[k][j].im;
        sum.im += a->e[i][k].re * b->e[k][j].im + a->e[i][k].im * b->e[k][j].re;
      }
      c->e[i][j] = sum;
    }
}

/* The real part of the trace of a times the adjoint of b. */
static double su3_overlap(const su3_matrix *a, const su3_matrix *b) {
  double sum = 0.0;
  for (int i = 0; i < 3; i++)
    for (int j = 0; j < 3; j++)
      sum += a->e[i][j].re * b->e[i][j].re + a->e[i][j].im * b->e[i][j].im;
  return sum;
}

/* A rotation that mixes two colours and leaves the third alone. */
static su3_matrix su3_rotation(int fixed, double angle, double phase) {
  su3_matrix m = {0};
  int p = (fixed + 1) % 3, q = (fixed + 2) % 3;
  m.e[fixed][fixed].re = 1.0;
  m.e[p][p].re = m.e[q][q].re = cos(angle);
  m.e[p][q] = (dcomplex){sin(angle) * cos(phase), sin(angle) * sin(phase)};
  m.e[q][p] = (dcomplex){-m.e[p][q].re, m.e[p][q].im};
  return m;
}

static void warm_start(site *lattice, int side, int volume) {
  for (int s = 0; s < volume; s++) {
    int stride = 1;
    for (int mu = 0; mu < 4; mu++) {
      int at_edge = s / stride % side == side - 1;
      lattice[s].up[mu] = at_edge ? s - (side - 1) * stride : s + stride;
      stride *= side;

      su3_matrix a = su3_rotation(mu % 3, 0.4 * sin(1.7 * s + mu), 0.9 * s);
      su3_matrix b = su3_rotation((mu + 1) % 3, 0.4 * cos(2.3 * s - mu), 0.4 * s);
      su3_multiply(&a, &b, &lattice[s].link[mu]);
    }
  }
}

static void sweep(site *lattice, int volume, const su3_matrix twist[4]) {
  for (int s = 0; s < volume; s++)
    for (int mu = 0; mu < 4; mu++) {
      su3_matrix product;
      su3_multiply(&lattice[s].link[mu], &twist[mu], &product);
      lattice[s].link[mu] = product;
    }
}

/* The mean over all unit squares of a third of the trace of the links around it. */
static double plaquette(const site *lattice, int volume) {
  double sum = 0.0;
  su3_matrix one_way, other_way;
  for (int s = 0; s < volume; s++) {
    const site *here = &lattice[s];
    for (int mu = 1; mu < 4; mu++)
      for (int nu = 0; nu < mu; nu++) {
        su3_multiply(&here->link[mu], &lattice[here->up[mu]].link[nu], &one_way);
        su3_multiply(&here->link[nu], &lattice[here->up[nu]].link[mu], &other_way);
        sum += su3_overlap(&one_way, &other_way);
      }
  }
  return sum / (18.0 * volume);
}

int main(int argc, char **argv) {
  int side = argc > 1 ? atoi(argv[1]) : 16;
  int sweeps = argc > 2 ? atoi(argv[2]) : 100;
  if (side < 2 || side > 128 || sweeps < 0) {
    fprintf(stderr, "usage: lattice [sites per side, 2 to 128] [sweeps]\n");
    return 2;
  }

  int volume = side * side * side * side;
  site *lattice = malloc(volume * sizeof(site));
  if (!lattice) {
    fprintf(stderr, "lattice: out of memory\n");
    return 1;
  }
  warm_start(lattice, side, volume);

  su3_matrix twist[4];
  for (int mu = 0; mu < 4; mu++)
    twist[mu] = su3_rotation(mu % 3, 0.002 * (mu + 1), 0.5 * mu);

  double before = plaquette(lattice, volume);
  for (int t = 0; t < sweeps; t++)
    sweep(lattice, volume, twist);

  double trace = 0.0;
  for (int s = 0; s < volume; s++)
    for (int mu = 0; mu < 4; mu++)
      for (int c = 0; c < 3; c++)
        trace += lattice[s].link[mu].e[c][c].re;

  printf("%d^4 sites, %d sweeps\n", side, sweeps);
  printf("plaquette before  %.10f\n", before);
  printf("plaquette after   %.10f\n", plaquette(lattice, volume));
  printf("mean link trace   %.10f\n", trace / (12.0 * volume));

  free(lattice);
  return 0;
}
