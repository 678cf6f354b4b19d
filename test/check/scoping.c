// RUN: %defects %s

void temporaries(int n, double *a) {
  int i, j;
  double t, w[3];
#pragma omp parallel for // finds: error race-shared fix
  for (i = 0; i < n; i++) t = a[i], a[i] = t * t;
#pragma omp parallel for default(none) shared(a, j, n) // finds: error race-shared fix
  for (i = 0; i < n; i++)
    for (j = 0; j < n; j++) a[i * n + j] = 0;
#pragma omp parallel for private(j) // finds: error race-shared fix
  for (i = 0; i < n; i++) {
    for (j = 0; j < 3; j++) w[j] = a[i] * j;
    a[i] = w[0] + w[1] + w[2];
  }
#pragma omp parallel for private(t, j, w)
  for (i = 0; i < n; i++) {
    t = a[i];
    for (j = 0; j < 3; j++) w[j] = t * j;
    a[i] = w[0] + w[1] + w[2];
  }
#pragma omp parallel for default(firstprivate)
  for (i = 0; i < n; i++) t = a[i], a[i] = t * t;
#pragma acc parallel loop copy(a[0:n])
  for (i = 0; i < n; i++) t = a[i], a[i] = t * t;
#pragma acc parallel loop copy(a[0:n]) // finds: error race-shared fix
  for (i = 0; i < n; i++) {
    for (j = 0; j < 3; j++) w[j] = a[i] * j;
    a[i] = w[0] + w[1] + w[2];
  }
#pragma omp target teams distribute parallel for map(a[0:n]) // finds: error race-shared fix
  for (i = 0; i < n; i++) t = a[i], a[i] = t * t;
}

double kept(int n, double *a) {
  double last = 0;
  int k = 0;
#pragma omp parallel for // finds: error race-shared fix
  for (int i = 0; i < n; i++) last = a[i];
#pragma omp parallel for // finds: error race-shared fix
  for (int i = 0; i < n; i++) a[k] = i, k += 2;
#pragma omp parallel for linear(k: 2)
  for (int i = 0; i < n; i++) a[k] = i, k += 2;
  return last;
}

double carried(int n, double *a) {
  double previous = 0;
#pragma omp parallel for // finds: error race-dependence
  for (int i = 0; i < n; i++) {
    double own = a[i];
    a[i] -= previous;
    previous = own;
  }
#pragma omp parallel for firstprivate(previous) // finds: warning race-private
  for (int i = 0; i < n; i++) {
    double own = a[i];
    a[i] -= previous;
    previous = own;
  }
  return 0;
}

void first_values(int n, double scale, double *a) {
  double weights[2] = {1, 2}, t;
#pragma omp parallel for private(scale) // finds: error race-firstprivate fix
  for (int i = 0; i < n; i++) a[i] *= scale;
#pragma omp parallel for private(t, weights) // finds: error race-firstprivate fix
  for (int i = 0; i < n; i++) {
    weights[0] = t = a[i];
    a[i] = weights[0] * weights[1] + t;
  }
#pragma omp parallel for firstprivate(scale) private(t)
  for (int i = 0; i < n; i++) {
    if (a[i] > 0) t = scale;
    else t = 0;
    a[i] = t;
  }
#pragma acc parallel loop private(scale) copy(a[0:n]) // finds: error race-firstprivate fix
  for (int i = 0; i < n; i++) a[i] *= scale;
}

double last_values(int n, const double *a) {
  double x, y = 0, z;
  int i;
#pragma omp parallel for private(x) // finds: error race-lastprivate fix
  for (int k = 0; k < n; k++) x = a[k];
#pragma omp parallel for private(y) // finds: warning race-lastprivate fix
  for (int k = 0; k < n; k++) y = a[k];
#pragma omp parallel for lastprivate(z)
  for (int k = 0; k < n; k++) z = a[k];
#pragma omp parallel for // finds: error race-lastprivate fix
  for (i = 0; i < n; i++) (void)a[i];
  return x + y + z + i;
}

double set_again(int n, double *a) {
  double t;
  int i;
#pragma omp parallel for private(t)
  for (i = 0; i < n; i++) t = a[i], a[i] = t * t;
#pragma omp parallel for private(t)
  for (i = 0; i < n; i++) t = a[i], a[i] = t * t;
  t = 0;
  for (i = 0; i < n; i++) t += a[i];
  return t;
}

double wrongly_private(int n, const double *a, double *b) {
  double results[100], s = 0;
#pragma omp parallel for default(none) private(b) shared(a, n) // finds: error race-private fix
  for (int i = 0; i < n; i++) b[i] = a[i];
#pragma omp parallel for private(results) // finds: error race-private fix
  for (int i = 0; i < 100; i++) results[i] = a[i];
#pragma omp parallel for firstprivate(s) // finds: error race-private fix
  for (int i = 0; i < n; i++) s += a[i];
#pragma omp parallel for firstprivate(b)
  for (int i = 0; i < n; i++) b[i] = a[i];
  return results[7] + s;
}

int own;
#pragma omp threadprivate(own)

void each_has_one(int n) {
#pragma omp parallel for copyin(own)
  for (int i = 0; i < n; i++) own += i;
}

// A pointer would still lead to the original, and a large copy would not fit on a stack.
void no_safe_copy(int n, double *a) {
  double w[3], *p = w;
#pragma omp parallel for // finds: error race-dependence
  for (int i = 0; i < n; i++) w[0] = a[i], a[i] = p[0];
  static double large[1 << 20];
#pragma omp parallel for // finds: error race-shared
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < 1 << 20; j++) large[j] = a[i] * j;
    a[i] = large[5];
  }
}

static double tally;
static void count(double x) { tally += x; }

void clause_misses_callee(int n, const double *a) {
#pragma omp parallel for reduction(+: tally) // finds: error race-reduction, warning race-private
  for (int i = 0; i < n; i++) count(a[i]);
}

int task_result(int x) {
  int lost = 0, kept = 0;
#pragma omp task // finds: error race-private
  lost = x + 1;
#pragma omp task shared(kept)
  kept = x + 2;
#pragma omp taskwait
  return lost + kept;
}

void starts_tasks(int *result) {
#pragma omp parallel
#pragma omp single
  *result = task_result(1);
}
