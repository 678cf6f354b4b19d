// What is wrong with a clause whoever calls its function.
// RUN: %defects %s
#include <stdlib.h>

void bare(int n, const double *a, double *b) {
#pragma omp target teams distribute parallel for map(to: a) map(from: b) // finds: error map-no-range fix, error map-no-range fix
  for (int i = 0; i < n; i++) b[i] = a[i];
#pragma acc data copyin(a) copyout(b[0:n]) // finds: error map-no-range fix
#pragma acc parallel loop
  for (int i = 0; i < n; i++) b[i] = a[i];
}

void unmapped(int n, double *a, double *device) {
#pragma omp target teams distribute parallel for // finds: warning map-no-range fix
  for (int i = 0; i < n; i++) a[i] = 0;
#pragma omp target teams distribute parallel for is_device_ptr(device)
  for (int i = 0; i < n; i++) device[i] = 0;
#pragma acc parallel loop present(a[0:n])
  for (int i = 0; i < n; i++) a[i] = 0;
}

void too_short(int n, int m, const double *a, double *b) {
#pragma omp target teams distribute parallel for map(to: a[0:n]) map(from: b[0:n]) // finds: error map-too-short fix
  for (int i = 0; i < n; i++) b[i] = a[i] + a[i + 1];
#pragma acc parallel loop collapse(2) copy(b[0:n]) // finds: error map-too-short fix
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) b[i * n + j]++;
#pragma omp target teams distribute parallel for map(b[1:n]) // finds: error map-too-short fix
  for (int i = 0; i < n; i++) b[i]++;
}

void the_authors_word(int n, int m, int size, const int *at, const double *a, double *b) {
#pragma omp target teams distribute parallel for map(to: a[0:size], at[0:n]) map(b[0:m])
  for (int i = 0; i < n; i++) b[i] = a[at[i]] + a[i * m];
}

double table[100], grid[40][50];

void past_the_object(int n) {
  double *block = malloc(n * sizeof *block);
#pragma omp target teams distribute parallel for map(table[0:200]) // finds: error map-past-object fix
  for (int i = 0; i < 100; i++) table[i] = i;
#pragma acc parallel loop copyout(block[0:n + 1]) // finds: error map-past-object fix
  for (int i = 0; i < n; i++) block[i] = i;
#pragma omp target teams distribute parallel for map(from: block[0:n * sizeof(double)]) // finds: error map-past-object fix
  for (int i = 0; i < n; i++) block[i] = i;
#pragma omp target teams distribute parallel for map(table[0:n])
  for (int i = 0; i < n; i++) table[i] = i;
#pragma omp parallel for
  for (int i = 0; i < 100; i++) table[i + 1] = i; // finds: error map-out-of-bounds
#pragma omp parallel for
  for (int i = 0; i <= n; i++) block[i] = i; // finds: error map-out-of-bounds
#pragma omp parallel for
  for (int i = 0; i < 100; i++)
    if (i < 99) table[i + 1] = i;
  for (int i = 0; i < 100; i++) table[i + 1] = i; // finds: error map-out-of-bounds
  for (int i = 0; i < 1000; i++) {
    if (table[i] < 0) break;
    table[i] = 0;
  }
  for (int i = 0; i < n; i++) table[i] = block[i];
  free(block);
}

void gaps(void) {
#pragma omp target teams distribute parallel for collapse(2) map(grid[0:40][1:48]) // finds: error map-non-contiguous fix
  for (int i = 0; i < 40; i++)
    for (int j = 1; j < 49; j++) grid[i][j] = 0;
#pragma omp target teams distribute parallel for collapse(2) map(grid[1:38][0:50])
  for (int i = 1; i < 39; i++)
    for (int j = 0; j < 50; j++) grid[i][j] = 0;
#pragma omp target teams distribute parallel for map(grid[3][1:48])
  for (int j = 1; j < 49; j++) grid[3][j] = 0;
}

struct vector { int n; double *x; };

void deep(int n, double **rows, struct vector v, struct vector *p) {
#pragma omp target teams distribute parallel for map(rows[0:n]) // finds: error map-deep-copy
  for (int i = 0; i < n; i++) rows[i][i] = 0;
#pragma omp target teams distribute parallel for map(to: v) // finds: error map-deep-copy fix
  for (int i = 0; i < n; i++) v.x[i] = 0;
#pragma omp target teams distribute parallel for map(to: p[0:1]) map(p->x[0:p->n])
  for (int i = 0; i < p->n; i++) p->x[i] = 0;
}

void tables(int n, double **rows) {
#pragma omp target teams distribute parallel for map(rows[0:n][0:n]) // finds: error map-deep-copy
  for (int i = 0; i < n; i++) rows[i][i] = 0;
#pragma acc parallel loop copy(rows[0:n][0:n])
  for (int i = 0; i < n; i++) rows[i][i] = 0;
}

void row_by_row(int n, double **rows) {
#pragma omp target enter data map(to: rows[0:n])
  for (int i = 0; i < n; i++) {
#pragma omp target enter data map(to: rows[i][0:n])
  }
#pragma omp target teams distribute parallel for
  for (int i = 0; i < n; i++) rows[i][i] = 0;
  for (int i = 0; i < n; i++) {
#pragma omp target exit data map(from: rows[i][0:n])
  }
#pragma omp target exit data map(release: rows[0:n])
}

double scalars(int n, const double *a) {
  double first = 0, s = 0, t = 0;
#pragma omp target map(to: a[0:n]) // finds: error map-scalar-result fix
  first = a[0];
#pragma omp target map(to: a[0:n])
#pragma omp teams distribute parallel for reduction(+: s)
  for (int i = 0; i < n; i++) s += a[i];
#pragma omp target map(to: a[0:n]) map(from: t)
  t = a[0];
#pragma omp target map(to: a[0:n]) defaultmap(tofrom: scalar)
  t += a[0];
  return first + t;
}

double reduced_and_lost(int n, const double *a) {
  double s = 0, t = 0;
#pragma omp target map(to: a[0:n]) // finds: error map-scalar-result fix
#pragma omp teams distribute parallel for reduction(+: s)
  for (int i = 0; i < n; i++) s += a[i];
#pragma omp target teams distribute parallel for reduction(+: t) map(to: a[0:n], t) // finds: error map-scalar-result fix
  for (int i = 0; i < n; i++) t += a[i];
  return s + t;
}

void directions(int n, double *a, double *b, double *scratch) {
#pragma omp target teams distribute parallel for map(from: a[0:n]) // finds: error map-direction fix
  for (int i = 0; i < n; i++) a[i] += 1;
#pragma acc parallel loop copyin(b[0:n]) create(scratch[0:n]) // finds: warning map-direction fix
  for (int i = 0; i < n; i++) {
    scratch[i] = i;
    b[i] = scratch[i];
  }
}

double offset;
double outside(double);
static double shifted(double x) { return x + offset; } // finds: error map-routine
static double twice(double x) { return 2 * x; }
#pragma acc routine seq
static double thrice(double x) { return 3 * x; }
#pragma omp declare target
double declared(double);
#pragma omp end declare target

void callees(int n, double *a) {
#pragma omp target teams distribute parallel for map(a[0:n])
  for (int i = 0; i < n; i++) a[i] = twice(shifted(a[i]));
#pragma omp target teams distribute parallel for map(a[0:n]) // finds: remark not-modelled
  for (int i = 0; i < n; i++) a[i] = declared(outside(a[i])); // finds: warning map-routine
#pragma acc parallel loop copy(a[0:n])
  for (int i = 0; i < n; i++) a[i] = thrice(twice(a[i])); // finds: warning map-routine fix
}

void holes(int n, const double *a, double *b) {
#pragma omp target teams distribute parallel for map(to: a[0:n]) map(from: b[0:n]) // finds: warning map-direction fix
  for (int i = 0; i < n; i++)
    if (a[i] > 0) b[i] = a[i];
#pragma omp target teams distribute parallel for map(to: a[0:n]) map(from: b[0:2 * n - 1]) // finds: warning map-direction fix
  for (int i = 0; i < n; i++) b[2 * i] = a[i];
#pragma omp target teams distribute parallel for map(to: a[0:n]) map(from: b[0:n])
  for (int i = 0; i < n; i++)
    if (a[i] > 0) b[i] = a[i];
    else b[i] = 0;
}

double grid[40][50];

void rows_as_one(void) {
  double *flat = &grid[0][0];
#pragma omp target teams distribute parallel for map(flat[0:2000]) // finds: remark not-modelled
  for (int i = 0; i < 2000; i++) flat[i] += 1;
}

static double gain;
static double amplify(double x) { return gain * x; } // finds: error map-routine

// Marking the function alone would not build.
void needs_global_too(int n, double *a) {
#pragma acc parallel loop copy(a[0:n])
  for (int i = 0; i < n; i++) a[i] = amplify(a[i]); // finds: warning map-routine
}
