// RUN: check-rewrite %s %t omp-target acc cuda
// RUN: FileCheck %s --input-file=%t/omp-target.c --strict-whitespace --match-full-lines
// RUN: awk 'length > 100 { exit 1 }' %t/omp-target.c
#include "data.h"

#define N 200
#define BLOCK 8
static double a[N], a_rather_long_name[N], another_rather_long_name[N], a_third_long_name[N];

static void arms(int mode, double *p, const double *q) {
    //      CHECK:    if (mode == 0)
    // CHECK-NEXT:        #pragma omp target teams distribute parallel for map(tofrom: a[0:N])
    // CHECK-NEXT:        for (int i = 0; i < N; i++) a[i]++; /* stays */
    if (mode == 0) for (int i = 0; i < N; i++) a[i]++; /* stays */
    // CHECK:    else if (mode == 1)
    // CHECK-NEXT:        {
    // CHECK-NEXT:            if (PW_DISJOINT(q, 50, p, 50) || q == p) {
    else if (mode == 1)
        for (int i = 0; i < 50; i++) p[i] = q[i] + 1;
    else
        a[0] = -1;
}

static void wrapped(void) {
    //      CHECK:    #pragma omp target teams distribute parallel for {{.}}
    // CHECK-NEXT:        map(to: a_rather_long_name[0:N], another_rather_long_name[0:N], a_third_long_name[0:N]) {{.}}
    // CHECK-NEXT:        map(tofrom: a[0:N])
    for (int i = 0; i < N; i++)
        a[i] += a_rather_long_name[i] + another_rather_long_name[i] + a_third_long_name[i];
}

static void relies_on_a_macro(void) {
    // CHECK:    _Static_assert(BLOCK == 8, "the directive below relies on this");
    for (int i = 0; i < N; i += BLOCK)
        a[i] += a[i + 1];
}

int main(void) {
    fill(a, N);
    arms(0, a, a), arms(1, a, a + 60), arms(1, a + 1, a), arms(2, a, a);
    wrapped(), relies_on_a_macro();
    show(a, N);
}
