/* A stretched elastic sheet, let go: linear triangles in plane stress, with lumped masses and
 * explicit steps. Each element gathers its corners, finds its stress, and adds forces to its nodes.
 *
 * usage: mesh [cells per side] [time steps]
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
  int nodes, elements;
  int *corner;      /* three nodes for each element, anticlockwise */
  double *x, *y;    /* position at rest */
  double *ux, *uy;  /* displacement */
  double *vx, *vy;  /* velocity */
  double *fx, *fy;  /* force */
  double *mass;
} Mesh;

static double young = 1.0, poisson = 0.3, density = 1.0;

static void *allocate(size_t count, size_t size) {
  void *p = calloc(count, size);
  if (!p) {
    fprintf(stderr, "mesh: out of memory\n");
    exit(1);
  }
  return p;
}

static void gather(const int *corner, const double *field, double local[3]) {
  for (int a = 0; a < 3; a++)
    local[a] = field[corner[a]];
}

/* The gradients of an element's shape functions. Returns its area. */
static double shape(const Mesh *m, int e, double bx[3], double by[3]) {
  double x[3], y[3];
  gather(&m->corner[3 * e], m->x, x);
  gather(&m->corner[3 * e], m->y, y);
  double twice_area = (x[1] - x[0]) * (y[2] - y[0]) - (x[2] - x[0]) * (y[1] - y[0]);
  for (int a = 0; a < 3; a++) {
    bx[a] = (y[(a + 1) % 3] - y[(a + 2) % 3]) / twice_area;
    by[a] = (x[(a + 2) % 3] - x[(a + 1) % 3]) / twice_area;
  }
  return 0.5 * twice_area;
}

/* Hooke's law; the components are xx, yy and xy. */
static void hooke(const double strain[3], double stress[3]) {
  double c = young / (1.0 - poisson * poisson);
  stress[0] = c * (strain[0] + poisson * strain[1]);
  stress[1] = c * (strain[1] + poisson * strain[0]);
  stress[2] = c * 0.5 * (1.0 - poisson) * strain[2];
}

/* Sets the force on every node, and returns the strain energy. */
static double assemble_forces(Mesh *m) {
  for (int n = 0; n < m->nodes; n++)
    m->fx[n] = m->fy[n] = 0.0;

  double energy = 0.0;
  for (int e = 0; e < m->elements; e++) {
    const int *corner = &m->corner[3 * e];
    double bx[3], by[3], ux[3], uy[3], stress[3], strain[3] = {0.0, 0.0, 0.0};
    double area = shape(m, e, bx, by);
    gather(corner, m->ux, ux);
    gather(corner, m->uy, uy);
    for (int a = 0; a < 3; a++) {
      strain[0] += bx[a] * ux[a];
      strain[1] += by[a] * uy[a];
      strain[2] += by[a] * ux[a] + bx[a] * uy[a];
    }
    hooke(strain, stress);
    for (int a = 0; a < 3; a++) {
      m->fx[corner[a]] -= area * (bx[a] * stress[0] + by[a] * stress[2]);
      m->fy[corner[a]] -= area * (by[a] * stress[1] + bx[a] * stress[2]);
      energy += 0.5 * area * stress[a] * strain[a];
    }
  }
  return energy;
}

static void lump_masses(Mesh *m) {
  for (int e = 0; e < m->elements; e++) {
    double bx[3], by[3];
    double area = shape(m, e, bx, by);
    if (area <= 0.0) {
      fprintf(stderr, "mesh: element %d is inside out\n", e);
      exit(1);
    }
    for (int a = 0; a < 3; a++)
      m->mass[m->corner[3 * e + a]] += density * area / 3.0;
  }
}

/* A unit square of jittered nodes, with each cell cut along one diagonal or the other. */
static void triangulate(Mesh *m, int side) {
  for (int n = 0; n < m->nodes; n++) {
    m->x[n] = (n % (side + 1) + 0.15 * sin(12.9898 * n)) / side;
    m->y[n] = (n / (side + 1) + 0.15 * sin(78.233 * n)) / side;
  }
  int *next = m->corner;
  for (int i = 0; i < side; i++)
    for (int j = 0; j < side; j++) {
      int sw = i * (side + 1) + j, se = sw + 1, nw = sw + side + 1, ne = nw + 1;
      int rising = (i * 7 + j * j) % 3 == 0;
      *next++ = sw;
      *next++ = se;
      *next++ = rising ? ne : nw;
      *next++ = ne;
      *next++ = nw;
      *next++ = rising ? sw : se;
    }
}

int main(int argc, char **argv) {
  int side = argc > 1 ? atoi(argv[1]) : 300;
  int steps = argc > 2 ? atoi(argv[2]) : 120;
  if (side < 2 || side > 10000 || steps < 0) {
    fprintf(stderr, "usage: mesh [cells per side, 2 to 10000] [time steps]\n");
    return 2;
  }

  Mesh m;
  m.nodes = (side + 1) * (side + 1);
  m.elements = 2 * side * side;
  m.corner = allocate(3 * m.elements, sizeof(int));
  m.x = allocate(m.nodes, sizeof(double));
  m.y = allocate(m.nodes, sizeof(double));
  m.ux = allocate(m.nodes, sizeof(double));
  m.uy = allocate(m.nodes, sizeof(double));
  m.vx = allocate(m.nodes, sizeof(double));
  m.vy = allocate(m.nodes, sizeof(double));
  m.fx = allocate(m.nodes, sizeof(double));
  m.fy = allocate(m.nodes, sizeof(double));
  m.mass = allocate(m.nodes, sizeof(double));
  triangulate(&m, side);
  lump_masses(&m);

  for (int n = 0; n < m.nodes; n++) {
    m.ux[n] = 0.01 * m.x[n] * m.x[n];
    m.uy[n] = 0.005 * m.x[n] * m.y[n];
  }

  const double dt = 0.2 / side * sqrt(density / young);
  double initial = assemble_forces(&m), strain_energy = initial;
  for (int t = 0; t < steps; t++) {
    for (int n = 0; n < m.nodes; n++) {
      m.vx[n] += dt * m.fx[n] / m.mass[n];
      m.vy[n] += dt * m.fy[n] / m.mass[n];
      m.ux[n] += dt * m.vx[n];
      m.uy[n] += dt * m.vy[n];
    }
    strain_energy = assemble_forces(&m);
  }

  double kinetic = 0.0, fastest = 0.0;
  for (int n = 0; n < m.nodes; n++) {
    double v2 = m.vx[n] * m.vx[n] + m.vy[n] * m.vy[n];
    kinetic += 0.5 * m.mass[n] * v2;
    fastest = fmax(fastest, sqrt(v2));
  }

  printf("%d nodes, %d elements, %d steps\n", m.nodes, m.elements, steps);
  printf("initial energy  %.9e\n", initial);
  printf("strain energy   %.9e\n", strain_energy);
  printf("kinetic energy  %.9e\n", kinetic);
  printf("highest speed   %.9e\n", fastest);

  free(m.corner);
  free(m.x);
  free(m.y);
  free(m.ux);
  free(m.uy);
  free(m.vx);
  free(m.vy);
  free(m.fx);
  free(m.fy);
  free(m.mass);
  return 0;
}
