// RUN: %defects %s
#include <math.h>
#include <omp.h>

double total(int n, const double *a) {
  double s = 0, m = 0;
#pragma omp parallel for shared(s) // finds: error race-reduction fix, error race-reduction fix
  for (int i = 0; i < n; i++) {
    s += a[i];
    if (a[i] > m) m = a[i];
  }
  return s + m;
}

double protected(int n, const double *a, omp_lock_t *lock) {
  double s = 0, t = 0, u = 0, v = 0;
#pragma omp parallel for reduction(+: s)
  for (int i = 0; i < n; i++) {
    s -= a[i];
#pragma omp atomic
    t += a[i];
#pragma omp critical(sums)
    u += a[i];
    omp_set_lock(lock);
    v += a[i];
    omp_unset_lock(lock);
  }
  return s + t + u + v;
}

double half_protected(int n, const double *a) {
  double s = 0, t = 0;
#pragma omp parallel for // finds: error race-reduction fix, error race-reduction fix
  for (int i = 0; i < n; i++) {
#pragma omp critical(one)
    s += a[i];
#pragma omp critical(other)
    s += 1;
#pragma omp atomic
    t += a[i];
    t += 1;
  }
  return s + t;
}

void elements(int n, const int *bin, int *count, double *y, const double *a, double *sum) {
#pragma omp parallel for // finds: warning race-reduction fix
  for (int i = 0; i < n; i++) count[bin[i]]++;
#pragma omp parallel for reduction(+: count[0:16])
  for (int i = 0; i < n; i++) count[bin[i]]++;
#pragma omp parallel for // finds: error race-reduction fix
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) y[j] += a[i * n + j];
#pragma omp parallel for // finds: error race-reduction fix
  for (int i = 0; i < n; i++) *sum += a[i];
}

void by_thread(int n, const double *a, double *partial) {
#pragma omp parallel
  {
    int me = omp_get_thread_num();
#pragma omp for
    for (int i = 0; i < n; i++) partial[8 * me] += a[i];
  }
}

double critical_across_teams(int n, const double *a) {
  double s = 0;
#pragma omp target teams distribute parallel for map(to: a[0:n]) map(s) // finds: error race-reduction fix
  for (int i = 0; i < n; i++) {
#pragma omp critical
    s += a[i];
  }
  return s;
}

double levels(int n, const double *a) {
  double s = 0;
#pragma omp target teams distribute map(to: a[0:n * n]) map(s) // finds: error race-reduction-level fix
  for (int i = 0; i < n; i++)
#pragma omp parallel for reduction(+: s)
    for (int j = 0; j < n; j++) s += a[i * n + j];

#pragma omp target map(to: a[0:n]) map(s)
#pragma omp teams // finds: error race-reduction-level fix
#pragma omp distribute parallel for reduction(+: s)
  for (int i = 0; i < n; i++) s += a[i];

#pragma omp target teams distribute reduction(+: s) map(to: a[0:n * n])
  for (int i = 0; i < n; i++)
#pragma omp parallel for reduction(+: s)
    for (int j = 0; j < n; j++) s += a[i * n + j];

#pragma omp target teams distribute reduction(+: s) map(to: a[0:n * n])
  for (int i = 0; i < n; i++)
#pragma omp parallel for // finds: error race-reduction fix
    for (int j = 0; j < n; j++) s += a[i * n + j];

#pragma omp parallel for // finds: error race-reduction-level fix
  for (int i = 0; i < n; i++)
#pragma omp simd reduction(+: s)
    for (int j = 0; j < n; j++) s += a[i * n + j];
  return s;
}

double gangs(int n, const double *a, double *y) {
  double s = 0, row;
#pragma acc parallel loop copyin(a[0:n]) // finds: error race-reduction fix
  for (int i = 0; i < n; i++) s += a[i];

#pragma acc parallel loop gang copyin(a[0:n * n]) // finds: error race-reduction-level fix
  for (int i = 0; i < n; i++)
#pragma acc loop vector reduction(+: s)
    for (int j = 0; j < n; j++) s += a[i * n + j];

#pragma acc parallel loop gang copyin(a[0:n * n]) copyout(y[0:n])
  for (int i = 0; i < n; i++) {
    row = 0;
#pragma acc loop vector reduction(+: row)
    for (int j = 0; j < n; j++) row += a[i * n + j];
    y[i] = row;
  }

#pragma acc parallel loop gang copyin(a[0:n * n]) copyout(y[0:n])
  for (int i = 0; i < n; i++) {
    double own = 0;
#pragma acc loop vector // finds: error race-reduction fix
    for (int j = 0; j < n; j++) own += a[i * n + j];
    y[i] = own;
  }

#pragma acc parallel copyin(a[0:n])
#pragma acc loop reduction(+: s)
  for (int i = 0; i < n; i++) s += a[i];
  return s;
}

double operators(int n, const double *a, double *b) {
  double p = 1, m = 0, s = 0;
  int found = 0;
#pragma omp parallel for reduction(+: p) // finds: error race-reduction-operator fix
  for (int i = 0; i < n; i++) p *= a[i];
#pragma omp parallel for reduction(min: m, s) // finds: error race-reduction-operator fix
  for (int i = 0; i < n; i++) m = fmax(m, a[i]), s = fmin(s, a[i]);
#pragma omp parallel for reduction(-: s) reduction(||: found)
  for (int i = 0; i < n; i++) {
    s -= a[i];
    if (a[i] < 0) found = 1;
  }
#pragma omp parallel for reduction(+: s) // finds: warning race-reduction-operator
  for (int i = 0; i < n; i++) {
    s += a[i];
    b[i] = s;
  }
#pragma omp parallel for reduction(inscan, +: s)
  for (int i = 0; i < n; i++) {
    s += a[i];
#pragma omp scan inclusive(s)
    b[i] = s;
  }
  return p + m + s + found;
}

double decays(int n, const double *a) {
  double s = 0;
#pragma omp parallel for reduction(+: s) // finds: warning race-reduction-operator
  for (int i = 0; i < n; i++) s = 0.5 * s + a[i];
  return s;
}

// Each outer thread runs the whole inner loop, so a clause outside would multiply the sum.
double nested_teams(int n, const double *a) {
  double s = 0;
#pragma omp parallel // finds: error race-reduction-level
#pragma omp parallel for reduction(+: s)
  for (int i = 0; i < n; i++) s += a[i];
  return s;
}

double scales_its_part(int n, const double *a) {
  double s = 0;
#pragma omp parallel reduction(+: s)
  {
#pragma omp for
    for (int i = 0; i < n; i++) s += a[i];
    s *= 0.5;
  }
  return s;
}
