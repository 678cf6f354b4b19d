// What goes wrong as data stays on the device through a whole program.
// RUN: %defects %s
#include <stdio.h>
#include <stdlib.h>

static double *fresh(int n) {
  double *block = malloc(n * sizeof *block);
  for (int i = 0; i < n; i++) block[i] = i;
  return block;
}

static void show(int n, const double *a) {
  for (int i = 0; i < n; i++) printf("%g\n", a[i]);
}

static void host_writes(int n) {
  double *a = fresh(n), *b = fresh(n);
#pragma omp target data map(to: a[0:n]) map(from: b[0:n])
  {
    for (int i = 0; i < n; i++) a[i] = -i;
#pragma omp target teams distribute parallel for map(to: a[0:n]) // finds: error map-stale fix
    for (int i = 0; i < n; i++) b[i] = a[i];
    a[0] = 3;
#pragma omp target update to(a[0:1])
#pragma omp target teams distribute parallel for map(always, to: a[0:n])
    for (int i = 0; i < n; i++) b[i] = a[i];
  }
  show(n, b);
}

static void device_writes(int n, int steps) {
  double *a = fresh(n);
#pragma omp target enter data map(to: a[0:n])
  for (int t = 0; t < steps; t++) {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < n; i++) a[i] *= 2;
    if (t % 10 == 0) printf("%g\n", a[n / 2]); // finds: error map-stale fix
  }
#pragma omp target exit data map(from: a[0:n])
  show(n, a);
  free(a);
}

static void next_time_round(int n, int steps) {
  double *a = fresh(n), s = 0;
#pragma acc data copyin(a[0:n])
  for (int t = 0; t < steps; t++) {
#pragma acc parallel loop reduction(+: s) // finds: error map-stale fix
    for (int i = 0; i < n; i++) s += a[i];
    a[0] = s;
  }
}

static void step(int n, const double *u, double *v) {
#pragma omp target teams distribute parallel for map(to: u[0:n]) map(from: v[1:n - 2])
  for (int i = 1; i < n - 1; i++) v[i] = u[i - 1] + u[i + 1];
}

static void swaps_and_halos(int n, int steps) {
  double *u = fresh(n), *v = fresh(n);
#pragma omp target enter data map(to: u[0:n], v[0:n])
  for (int t = 0; t < steps; t++) {
    step(n, u, v);
    double *spare = u;
    u = v;
    v = spare;
#pragma omp target update from(u[1:1])
    u[0] = u[1];
#pragma omp target update to(u[0:1])
    if (t == steps - 1) {
#pragma omp target update from(u[0:n])
    }
  }
  show(n, u);
#pragma omp target exit data map(delete: u[0:n], v[0:n])
  free(u), free(v);
}

static void in_blocks(int n) {
  double *a = fresh(64 * n), s = 0;
#pragma omp target data map(alloc: a[0:64 * n])
  {
    for (int block = 0; block < n; block++) {
#pragma omp target update to(a[64 * block:64])
    }
#pragma omp target teams distribute parallel for reduction(+: s)
    for (int i = 0; i < 64 * n; i++) s += a[i];
  }
}

static void ends_are_lost(int n) {
  double *a = fresh(n), *b = fresh(n);
#pragma omp target teams distribute parallel for map(from: a[0:n], b[1:n - 2]) // finds: error map-direction fix
  for (int i = 1; i < n - 1; i++) a[i] = b[i] = 0;
  show(n, a);
  show(n, b);
}

static void never_back(int n) {
  double *a = fresh(n), *b = fresh(n);
#pragma acc enter data copyin(a[0:n], b[0:n])
#pragma acc parallel loop present(a[0:n], b[0:n])
  for (int i = 0; i < n; i++) a[i] = b[i] = 0;
#pragma acc exit data delete(a[0:n]) copyout(b[0:n / 2]) // finds: error map-direction fix, error map-too-short fix
  show(n, a);
  show(n, b);
}

static void pairs(int n) {
  double *a = fresh(n), *b = fresh(n), *c = fresh(n);
#pragma omp target enter data map(to: a[0:n], b[0:n]) // finds: warning map-unpaired, warning map-unpaired
#pragma omp target enter data map(to: b[0:n])
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++) b[i] += a[i];
#pragma omp target exit data map(release: b[0:n]) map(from: c[0:n]) // finds: warning map-unpaired
  free(a);
#pragma acc update self(c[0:n]) // finds: error map-unpaired
#pragma acc update self(c[0:n]) if_present
}

static void either_way(int n, int wants_device) {
  double *a = fresh(n);
#pragma omp target enter data map(to: a[0:n]) if(wants_device)
  if (wants_device) {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < n; i++) a[i]++;
  } else {
    for (int i = 0; i < n; i++) a[i]++;
  }
#pragma omp target exit data map(from: a[0:n]) if(wants_device)
  show(n, a);
}

struct field { int n; double *values; };

static struct field *make_field(int n) {
  struct field *f = malloc(sizeof *f);
  f->n = n;
  f->values = fresh(n);
#pragma omp target enter data map(to: f[0:1], f->values[0:f->n])
  return f;
}

static void members(int n) {
  struct field *f = make_field(n);
#pragma omp target teams distribute parallel for
  for (int i = 0; i < f->n; i++) f->values[i]++;
  printf("%g\n", f->values[0]); // finds: error map-stale
#pragma omp target exit data map(from: f->values[0:f->n]) map(release: f[0:1])
}

#pragma omp declare target
double gain = 1;
#pragma omp end declare target

static void declared(int n) {
  double *a = fresh(n);
  gain = 2;
#pragma omp target teams distribute parallel for map(a[0:n]) map(to: gain) // finds: error map-stale fix
  for (int i = 0; i < n; i++) a[i] *= gain;
}

static void deferred(int n) {
  double *a = fresh(n), *b = fresh(n);
#pragma omp target teams distribute parallel for map(a[0:n]) nowait // finds: error race-nowait fix
  for (int i = 0; i < n; i++) a[i]++;
  show(n, a);
#pragma omp target teams distribute parallel for map(b[0:n]) nowait
  for (int i = 0; i < n; i++) b[i]++;
#pragma omp taskwait
  show(n, b);
}

static void queues(int n) {
  double *a = fresh(n), *b = fresh(n);
#pragma acc data copy(a[0:n], b[0:n])
  {
#pragma acc parallel loop async(1)
    for (int i = 0; i < n; i++) a[i]++;
#pragma acc parallel loop async(1) // finds: error race-nowait fix
    for (int i = 0; i < n; i++) b[i] = a[i];
#pragma acc parallel loop async(2)
    for (int i = 0; i < n; i++) b[i]++;
#pragma acc wait
  }
}

static void now_and_then(int n, int steps) {
  double *a = fresh(n);
#pragma omp target data map(a[0:n])
  for (int t = 1; t <= steps; t++) {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < n; i++) a[i] += 1;
    if (t % 500 == 0 && t < steps) printf("%g\n", a[1]); // finds: error map-stale fix
  }
  show(n, a);
}

static void wrong_way(int n) {
  double *a = fresh(n);
#pragma omp target data map(a[0:n])
  {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < n; i++) a[i] += 1;
#pragma omp target update to(a[0:n]) // finds: error map-stale
    show(n, a);
  }
}

static void enters_once(int n, int steps) {
  double *a = fresh(n);
  int is_first = 1;
  for (int t = 0; t < steps; t++) {
    if (is_first) {
      is_first = 0;
#pragma omp target enter data map(to: a[0:n])
    }
#pragma omp target teams distribute parallel for
    for (int i = 0; i < n; i++) a[i] += 1;
  }
#pragma omp target exit data map(from: a[0:n])
  show(n, a);
}

#define HALVES 2

static void enters_too_little(int n, int wants_all) {
  double *a = fresh(2 * n), *b = fresh(2 * n), *c = fresh(2 * n);
  int m = n;
#pragma omp target enter data map(to: a[0:n]) // finds: error map-too-short fix
#pragma omp target enter data map(to: b[0:n]) // finds: error map-too-short
#pragma omp target enter data map(to: c[0:n]) // finds: error map-too-short
#pragma omp target teams distribute parallel for
  for (int i = 0; i < HALVES * n; i++) a[i] += 1;
  if (wants_all) {
#pragma omp target teams distribute parallel for
    for (int i = 0; i < 2 * n; i++) b[i] += 1;
  }
  m *= 2;
#pragma omp target teams distribute parallel for
  for (int i = 0; i < m; i++) c[i] += 1;
#pragma omp target exit data map(from: a[0:n], b[0:n], c[0:n])
}

int main(int argc, char **argv) {
  int n = atoi(argv[1]), steps = atoi(argv[2]);
  host_writes(n);
  device_writes(n, steps);
  next_time_round(n, steps);
  swaps_and_halos(n, steps);
  in_blocks(n);
  ends_are_lost(n);
  never_back(n);
  pairs(n);
  either_way(n, argc > 3);
  members(n);
  declared(n);
  deferred(n);
  queues(n);
  now_and_then(n, steps);
  wrong_way(n);
  enters_once(n, steps);
  enters_too_little(n, argc > 4);
  return 0;
}
