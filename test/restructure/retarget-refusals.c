// A region stays as it is, with a reason, unless one thread with no copies would do the same.
// RUN: pwadvise %s --emit=omp-target --retarget 2>%t | diff %s -
// RUN: grep 'not retargeted' %t | FileCheck %s
#include <omp.h>
#include <stdio.h>

void racy(int n, double *a) {
  // CHECK: :[[@LINE+1]]:13: remark: not retargeted: it has a defect
#pragma omp parallel for
  for (int i = 1; i < n; i++) a[i] = a[i - 1];
}

double old_value(int n, double *restrict a) {
  double t = 5;
  // CHECK-NEXT: later code may read the 't' that its private copies leave as it was
#pragma omp parallel for private(t)
  for (int i = 0; i < n; i++) t = a[i], a[i] = t * t;
  return t;
}

int counts_threads(int n, double *a) {
  int threads = 0;
  // CHECK-NEXT: each of the threads writes 'threads', outside any shared loop
#pragma omp parallel
  {
#pragma omp atomic
    threads++;
#pragma omp for
    for (int i = 0; i < n; i++) a[i] = 0;
  }
  return threads;
}

void greets(int n, double *a) {
  // CHECK-NEXT: each thread makes a call that one thread would make only once
#pragma omp parallel
  {
    puts("hello");
#pragma omp for
    for (int i = 0; i < n; i++) a[i] = 0;
  }
}

void owners(int n, int *a) {
  // CHECK-NEXT: it uses a thread's number for more than partial results
#pragma omp parallel for
  for (int i = 0; i < n; i++) a[i] = omp_get_thread_num();
}

void shows_partials(int n, const double *a) {
  double sums[4] = {0};
  // CHECK-NEXT: the partial results in 'sums' are used one by one
#pragma omp parallel for num_threads(4)
  for (int i = 0; i < n; i++) sums[omp_get_thread_num()] += a[i];
  printf("%g\n", sums[1]);
}

double weighs_partials(int n, const double *a) {
  double sums[4] = {0}, total = 0;
  // CHECK-NEXT: the partial results in 'sums' are used one by one
#pragma omp parallel for num_threads(4)
  for (int i = 0; i < n; i++) sums[omp_get_thread_num()] += a[i];
  total += sums[0] * sums[1];
  return total;
}

double mean_of_means(int n, const double *a) {
  double total = 0;
  // CHECK-NEXT: each of the threads writes 'total', outside any shared loop
#pragma omp parallel
  {
    double own = 0, count = 0;
#pragma omp for
    for (int i = 0; i < n; i++) own += a[i], count += 1;
#pragma omp atomic
    total += own / count;
  }
  return total;
}

double largest_share(int n, const double *a) {
  double most = 0;
  // CHECK-NEXT: the result depends on how 'own' is divided among the threads
#pragma omp parallel
  {
    double own = 0;
#pragma omp for
    for (int i = 0; i < n; i++) own += a[i];
#pragma omp critical
    if (own > most) most = own;
  }
  return most;
}

double starts_at_one(int n, const double *a) {
  double total = 0;
  // CHECK-NEXT: the result depends on how 'own' is divided among the threads
#pragma omp parallel
  {
    double own = 1;
#pragma omp for
    for (int i = 0; i < n; i++) own += a[i];
#pragma omp atomic
    total += own;
  }
  return total;
}

double all_add_all(int n, double *restrict a, const double *b) {
  double total = 0;
  // CHECK-NEXT: each of the threads writes 'total', outside any shared loop
#pragma omp parallel reduction(+: total)
  {
    for (int i = 0; i < n; i++) total += b[i];
#pragma omp for
    for (int i = 0; i < n; i++) a[i] = 0;
  }
  return total;
}

double swaps_own_pointers(int n, double *restrict p, double *restrict q) {
  // CHECK-NEXT: later code may read the '{{[pq]}}' that its private copies leave as it was
#pragma omp parallel firstprivate(p, q)
  for (int round = 0; round < 3; round++) {
#pragma omp for
    for (int i = 1; i < n - 1; i++) q[i] = p[i - 1] + p[i + 1];
    double *old = p;
    p = q;
    q = old;
  }
  return p[5];
}

long narrow_part(int n, const int *a) {
  long total = 0;
  // CHECK-NEXT: with all the work, 'own' could overflow
#pragma omp parallel
  {
    int own = 0;
#pragma omp for
    for (int i = 0; i < n; i++) own += a[i];
#pragma omp atomic
    total += own;
  }
  return total;
}

long narrow_slots(int n, const int *a) {
  int sums[4] = {0};
  long total = 0;
  // CHECK-NEXT: with all the work, 'sums' could overflow
#pragma omp parallel for num_threads(4)
  for (int i = 0; i < n; i++) sums[omp_get_thread_num()] += a[i];
  for (int t = 0; t < 4; t++) total += sums[t];
  return total;
}

long offsets(int n, const int *a, long *out) {
  long sums[4] = {0}, total = 0;
  // CHECK-NEXT: the partial results in 'sums' are used one by one
#pragma omp parallel for num_threads(4)
  for (int i = 0; i < n; i++) sums[omp_get_thread_num()] += a[i];
  for (int t = 0; t < 4; t++) {
    out[t] = total;
    total += sums[t];
  }
  return total;
}

long all_but_first(int n, const int *a, long *out) {
  long sums[4] = {0}, total = 0;
  // CHECK-NEXT: the partial results in 'sums' are used one by one
#pragma omp parallel for num_threads(4)
  for (int i = 0; i < n; i++) sums[omp_get_thread_num()] += a[i];
  for (int t = 1; t < 4; t++) total += sums[t];
  return total;
}

long first_two(int n, const int *a, long *out) {
  long sums[4] = {0}, total = 0;
  // CHECK-NEXT: the partial results in 'sums' are used one by one
#pragma omp parallel for num_threads(4)
  for (int i = 0; i < n; i++) sums[omp_get_thread_num()] += a[i];
  for (int t = 0; t < 2; t++) total += sums[t];
  return total;
}

long odd_ones(int n, const int *a, long *out) {
  long sums[4] = {0}, total = 0;
  // CHECK-NEXT: the partial results in 'sums' are used one by one
#pragma omp parallel for num_threads(4)
  for (int i = 0; i < n; i++) sums[omp_get_thread_num()] += a[i];
  for (int t = 0; t < 4; t++)
    if (t % 2) total += sums[t];
  return total;
}

long weighted(int n, const int *a, long *out) {
  long sums[4] = {0}, total = 0;
  // CHECK-NEXT: the partial results in 'sums' are used one by one
#pragma omp parallel for num_threads(4)
  for (int i = 0; i < n; i++) sums[omp_get_thread_num()] += a[i];
  for (int t = 0; t < 4; t++) total += t * sums[t];
  return total;
}

long kept_apart(int n, const int *a, long *out) {
  long sums[4] = {0}, total = 0;
  // CHECK-NEXT: the partial results in 'sums' are used one by one
#pragma omp parallel for num_threads(4)
  for (int i = 0; i < n; i++) sums[omp_get_thread_num()] += a[i];
  for (int t = 0; t < 4; t++) out[t] += sums[t];
  return total;
}

long per_thread(int n, const int *a) {
  long sums[64] = {0}, total = 0;
  int threads = 1;
  // CHECK-NEXT: later code uses the number of threads in 'threads'
#pragma omp parallel
  {
#pragma omp single
    threads = omp_get_num_threads();
#pragma omp for
    for (int i = 0; i < n; i++) sums[omp_get_thread_num()] += a[i];
  }
  for (int t = 0; t < threads; t++) total += sums[t];
  return total / threads;
}

void counts_own_iterations(int n, int *a) {
  // CHECK-NEXT: the result depends on how 'k' is divided among the threads
#pragma omp parallel
  {
    int k = 0;
#pragma omp for schedule(static)
    for (int i = 0; i < n; i++) {
      a[i] = k;
      k++;
    }
  }
}

int last_share(int n, const int *a) {
  int k = 0;
  // CHECK-NEXT: the result depends on how 'k' is divided among the threads
#pragma omp parallel for schedule(static) firstprivate(k) lastprivate(k)
  for (int i = 0; i < n; i++) k += a[i];
  return k;
}

void last_of_each_share(int n, const int *restrict a, int *restrict out) {
  // CHECK-NEXT: the result depends on how 'last' is divided among the threads
#pragma omp parallel
  {
    int last = 0;
#pragma omp for schedule(static)
    for (int i = 0; i < n; i++) last = a[i];
#pragma omp for schedule(static)
    for (int i = 0; i < n; i++) out[i] = last;
  }
}

void last_of_first_share(int n, const int *restrict a, int *restrict out) {
  // CHECK-NEXT: the result depends on how 'last' is divided among the threads
#pragma omp parallel
  {
    int last = 0;
#pragma omp for schedule(static)
    for (int i = 0; i < n; i++) last = a[i];
#pragma omp master
    out[0] = last;
  }
}

void flag_of_each_share(int n, const int *restrict a, int *restrict out) {
  // CHECK-NEXT: the result depends on how 'seen' is divided among the threads
#pragma omp parallel
  {
    int seen = 0;
#pragma omp for schedule(static)
    for (int i = 0; i < n; i++)
      if (a[i] == 3) seen = 1;
#pragma omp for schedule(static)
    for (int i = 0; i < n; i++) out[i] = seen;
  }
}

void elements_of_each_share(const int *restrict a, int *restrict out) {
  const int n = 64;
  // CHECK-NEXT: the result depends on how 'own' is divided among the threads
#pragma omp parallel
  {
    int own[64] = {0};
#pragma omp for schedule(static)
    for (int i = 0; i < n; i++) own[i] = a[i];
#pragma omp for schedule(static)
    for (int i = 0; i < n; i++) out[i] = own[n - 1 - i];
  }
}

int best_of_each_share(int n, const int *restrict a, int *restrict out) {
  int least = 1000, where = -1;
  // CHECK-NEXT: the result depends on how 'own' is divided among the threads
#pragma omp parallel
  {
    int own = 1000, at = -1;
#pragma omp for schedule(static)
    for (int i = 0; i < n; i++)
      if (a[i] < own) {
        own = a[i];
        at = i;
      }
#pragma omp critical
    if (own < least) {
      least = own;
      where = at;
    }
#pragma omp for schedule(static)
    for (int i = 0; i < n; i++) out[i] = own;
  }
  return where;
}

int notes_the_winner(int n, const int *restrict a, int *restrict out) {
  int where = -1;
  // CHECK-NEXT: each of the threads writes 'where', outside any shared loop
#pragma omp parallel
  {
    int own = 1000, at = -1, won = 0;
#pragma omp for schedule(static)
    for (int i = 0; i < n; i++)
      if (a[i] < own) {
        own = a[i];
        at = i;
      }
#pragma omp critical
    if (own < 10) {
      where = at;
      won = 1;
    }
#pragma omp for schedule(static)
    for (int i = 0; i < n; i++) out[i] = won;
  }
  return where;
}

int mixes_two_searches(int n, const int *a) {
  int least = 1000, where = -1;
  // CHECK-NEXT: each of the threads writes 'where', outside any shared loop
#pragma omp parallel
  {
    int own = 1000, at = -1, top = 0, top_at = -1;
#pragma omp for schedule(static)
    for (int i = 0; i < n; i++) {
      if (a[i] > top) {
        top = a[i];
        top_at = i;
      }
      if (a[i] < own) {
        own = a[i];
        at = i;
      }
    }
#pragma omp critical
    if (own < least) {
      least = own;
      where = top_at;
    }
  }
  return where;
}

void asks_level(int n, int *a) {
  // CHECK-NEXT: it asks how, or on how many threads, it runs
#pragma omp parallel for
  for (int i = 0; i < n; i++) a[i] = omp_get_level();
}

void reads_identity(int n, int *a) {
  int s = 50;
  // CHECK-NEXT: 's' is not only updated with the operator of its reduction
#pragma omp parallel reduction(+: s)
  {
    int start = s;
#pragma omp for
    for (int i = 0; i < n; i++) a[i] = start;
  }
}

int asked;
static int team_size(void) { return ++asked; }

void clause_acts(int n, double *a) {
  // CHECK-NEXT: num_threads
#pragma omp parallel for num_threads(team_size())
  for (int i = 0; i < n; i++) a[i] = 0;
}

int overwrites(int n, const int *a) {
  int most = 10;
  // CHECK-NEXT: 'most' is not only updated with the operator of its reduction
#pragma omp parallel for reduction(max: most)
  for (int i = 0; i < n; i++)
    if (a[i]) most = 5;
  return most;
}

void prints(int n) {
  // CHECK-NEXT: a loop of it cannot be rewritten
#pragma omp parallel for
  for (int i = 0; i < n; i++) printf("%d\n", i);
}

void sections(double *a) {
  // CHECK-NEXT: 'parallel sections' has no counterpart
#pragma omp parallel sections
  {
    a[0] = 1;
#pragma omp section
    a[1] = 2;
  }
}

#define FOR _Pragma("omp parallel for")

void in_macro(int n, double *a) {
  // CHECK-NEXT: a directive is in a macro or a header
  FOR for (int i = 0; i < n; i++) a[i] = 0;
}
