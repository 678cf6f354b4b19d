// RUN: %defects %s
#include <omp.h>
#include <stdlib.h>

void no_wait(int n, double *a, double *b, double *c) {
#pragma omp parallel
  {
#pragma omp for nowait // finds: error race-nowait fix
    for (int i = 0; i < n; i++) a[i] = i;
#pragma omp for
    for (int i = 0; i < n; i++) b[i] = a[n - 1 - i];
#pragma omp for nowait
    for (int i = 0; i < n; i++) a[i] = i;
#pragma omp for
    for (int i = 0; i < n; i++) c[i] = b[n - 1 - i];
#pragma omp for schedule(static) nowait
    for (int i = 0; i < n; i++) a[i] = i;
#pragma omp for schedule(static)
    for (int i = 0; i < n; i++) b[i] = a[i];
#pragma omp for nowait // finds: warning race-nowait fix
    for (int i = 0; i < n; i++) a[i] = i;
#pragma omp for
    for (int i = 0; i < n; i++) b[i] = a[i];
#pragma omp for schedule(dynamic) nowait // finds: error race-nowait fix
    for (int i = 0; i < n; i++) c[i] = i;
#pragma omp for schedule(dynamic)
    for (int i = 0; i < n; i++) b[i] = c[i];
  }
}

void round_the_loop(int n, int steps, double *a, double *b) {
#pragma omp parallel
  for (int t = 0; t < steps; t++) {
#pragma omp for schedule(static)
    for (int i = 1; i < n - 1; i++) b[i] = a[i - 1] + a[i + 1];
#pragma omp for schedule(static) nowait // finds: error race-nowait fix
    for (int i = 1; i < n - 1; i++) a[i] = b[i];
  }
}

void total_too_soon(int n, double *a) {
  double s = 0;
#pragma omp parallel
  {
#pragma omp for reduction(+: s) schedule(static) nowait // finds: error race-nowait fix
    for (int i = 0; i < n; i++) s += a[i];
#pragma omp for schedule(static)
    for (int i = 0; i < n; i++) a[i] /= s;
  }
}

void swapped(int n, int steps, double *a, double *b) {
  int offset = 0;
#pragma omp parallel
  for (int t = 0; t < steps; t++) {
#pragma omp for
    for (int i = 1; i < n - 1; i++) b[offset + i] = a[i - 1] + a[i + 1];
#pragma omp single
    {
      double *spare = a;
      a = b;
      b = spare;
      offset = 1 - offset;
    }
  }
}

int masters(void) {
  int x = 0, y = 0, count = 0;
#pragma omp parallel reduction(+: y) // finds: error race-region
  {
#pragma omp master
    x = 1;
    y += x;
  }
#pragma omp parallel reduction(+: y)
  {
    if (omp_get_thread_num() == 0) count = omp_get_num_threads();
#pragma omp barrier
    y += count;
#pragma omp single
    x = 1;
    y += x;
  }
  return y;
}

void numbers(int n, double *a) {
  int me;
#pragma omp parallel // finds: error race-shared fix
  {
    me = omp_get_thread_num();
    a[me] = 1;
  }
#pragma omp parallel // finds: remark not-modelled
  {
    int own = omp_get_thread_num(), all = omp_get_num_threads();
    for (int i = own * n / all; i < (own + 1) * n / all; i++) a[i] = i;
#pragma omp barrier
    for (int i = own; i < n; i += all) a[i] *= 2;
  }
}

void tickets(int n, const double *a, double *kept) {
  int next = 0;
#pragma omp parallel for // finds: remark not-modelled
  for (int i = 0; i < n; i++) {
    if (a[i] < 0) continue;
    int mine;
#pragma omp atomic capture
    mine = next++;
    kept[mine] = a[i];
  }
}

void scratch(int n, double *a) {
#pragma omp parallel
  {
    double *work = malloc(n * sizeof *work);
#pragma omp for
    for (int i = 0; i < n; i++) {
      for (int j = 0; j < n; j++) work[j] = i * j;
      a[i] = work[i];
    }
    free(work);
  }
}

void sections(double *a) {
#pragma omp parallel sections
  {
    a[0] = 1;
#pragma omp section
    a[1] = 2;
  }
#pragma omp parallel sections // finds: error race-region
  {
    a[0] = 1;
#pragma omp section
    a[1] = a[0];
  }
}

void teams_do_not_wait(int n, double *a, double *b) {
#pragma omp target teams map(a[0:n], b[0:n]) // finds: error race-region
  {
#pragma omp distribute parallel for
    for (int i = 0; i < n; i++) a[i] = i;
#pragma omp distribute parallel for
    for (int i = 0; i < n; i++) b[i] = a[n - 1 - i];
  }
}

int tasks(int n, double *a) {
  int x = 0, y = 0;
#pragma omp parallel
#pragma omp single
  {
#pragma omp task // finds: error race-task
    x = 1;
    y = x;
#pragma omp taskwait
#pragma omp task depend(out: x)
    x = 2;
#pragma omp task depend(in: x)
    y = x;
#pragma omp taskwait
    for (int i = 0; i < n; i++)
#pragma omp task
      a[i] = y;
#pragma omp taskwait
    for (int i = 1; i < n; i++)
#pragma omp task // finds: error race-task
      a[i] = a[i - 1];
  }
  return y;
}

static int next_number(void) {
  static int last;
  return ++last;
}

void hidden_state(int n, int *a) {
#pragma omp parallel for
  for (int i = 0; i < n; i++) a[i] = rand(); // finds: warning race-hidden-state
#pragma omp parallel for
  for (int i = 0; i < n; i++) a[i] = next_number(); // finds: error race-hidden-state
#pragma omp parallel for
  for (int i = 0; i < n; i++) {
    unsigned seed = i;
    a[i] = rand_r(&seed);
#pragma omp critical
    a[i] += rand() + next_number();
  }
}

void spins(int n, double *a, int *ready) {
#pragma omp parallel for schedule(static, 1) // finds: warning race-dependence, warning race-dependence
  for (int i = 1; i < n; i++) {
    while (!ready[i - 1]) {
#pragma omp flush
    }
    a[i] += a[i - 1];
    ready[i] = 1;
  }
}
