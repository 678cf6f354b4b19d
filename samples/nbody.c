/* The collapse of a rotating ball of stars: softened gravity summed over all pairs, and leapfrog
 * steps. G and the total mass are 1.
 *
 * usage: nbody [bodies] [time steps]
 */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define SOFTENING 0.05

struct body {
  double pos[3], vel[3], acc[3];
  double mass;
};

static void accelerate(int n, struct body *b) {
  for (int i = 0; i < n; i++) {
    double ax = 0.0, ay = 0.0, az = 0.0;
    for (int j = 0; j < n; j++) {
      if (j == i) continue;
      double dx = b[j].pos[0] - b[i].pos[0];
      double dy = b[j].pos[1] - b[i].pos[1];
      double dz = b[j].pos[2] - b[i].pos[2];
      double r2 = dx * dx + dy * dy + dz * dz + SOFTENING * SOFTENING;
      double pull = b[j].mass / (r2 * sqrt(r2));
      ax += pull * dx;
      ay += pull * dy;
      az += pull * dz;
    }
    b[i].acc[0] = ax;
    b[i].acc[1] = ay;
    b[i].acc[2] = az;
  }
}

static void kick(int n, struct body *b, double dt) {
  for (int i = 0; i < n; i++)
    for (int d = 0; d < 3; d++)
      b[i].vel[d] += dt * b[i].acc[d];
}

static void drift(int n, struct body *b, double dt) {
  for (struct body *p = b; p < b + n; p++)
    for (int d = 0; d < 3; d++)
      p->pos[d] += dt * p->vel[d];
}

static double separation(const struct body *p, const struct body *q) {
  double r2 = SOFTENING * SOFTENING;
  for (int d = 0; d < 3; d++)
    r2 += (p->pos[d] - q->pos[d]) * (p->pos[d] - q->pos[d]);
  return sqrt(r2);
}

static void report(const char *when, int n, const struct body *b) {
  double kinetic = 0.0, potential = 0.0, spin = 0.0;
  for (int i = 0; i < n; i++) {
    const double *x = b[i].pos, *v = b[i].vel;
    kinetic += 0.5 * b[i].mass * (v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
    spin += b[i].mass * (x[0] * v[1] - x[1] * v[0]);
    for (int j = i + 1; j < n; j++)
      potential -= b[i].mass * b[j].mass / separation(&b[i], &b[j]);
  }
  printf("%-5s  kinetic %.10f  total energy %.10f  angular momentum %.10f\n", when, kinetic,
         kinetic + potential, spin);
}

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 4096;
  int steps = argc > 2 ? atoi(argv[2]) : 12;
  if (n < 2 || steps < 0) {
    fprintf(stderr, "usage: nbody [bodies, at least 2] [time steps]\n");
    return 2;
  }

  struct body *bodies = calloc(n, sizeof *bodies);
  if (!bodies) {
    fprintf(stderr, "nbody: out of memory\n");
    return 1;
  }

  /* Irrational strides spread the bodies evenly through the unit ball. */
  const double dt = 0.01, omega = 0.3;
  for (int i = 0; i < n; i++) {
    double r = cbrt((i + 0.5) / n);
    double z = 2.0 * fmod(0.7548776662 * (i + 1), 1.0) - 1.0;
    double phi = 6.283185307179586 * fmod(0.5698402910 * i, 1.0);
    struct body *p = &bodies[i];
    p->pos[0] = r * sqrt(1.0 - z * z) * cos(phi);
    p->pos[1] = r * sqrt(1.0 - z * z) * sin(phi);
    p->pos[2] = r * z;
    p->vel[0] = -omega * p->pos[1];
    p->vel[1] = omega * p->pos[0];
    p->mass = 1.0 / n;
  }

  printf("%d bodies, %d steps\n", n, steps);
  report("start", n, bodies);
  accelerate(n, bodies);
  for (int t = 0; t < steps; t++) {
    kick(n, bodies, 0.5 * dt);
    drift(n, bodies, dt);
    accelerate(n, bodies);
    kick(n, bodies, 0.5 * dt);
  }
  report("end", n, bodies);

  free(bodies);
  return 0;
}
