// RUN: check-rewrite %s %t omp-target acc cuda
// RUN: FileCheck %s --input-file=%t/omp-target.c
// With padding, the same rewrite must leave the ends of the rows as they were.
// RUN: %device-cc -DPADDING=2 -I%inputs %t/omp-target.c -o %t/padded -lm
// RUN: clang-19 -DPADDING=2 -I%inputs %s -o %t/plain -lm
// RUN: diff <(%t/plain) <(%t/padded)
#include "data.h"

#ifndef PADDING
#define PADDING 0
#endif
#define WIDTH 12

// CHECK-LABEL: void passes(
// CHECK: is_resident = {{.*}}PADDING
// CHECK: enter data {{.*}}map(alloc: mid[0:n])
static void passes(int n, double (*restrict in)[WIDTH + PADDING],
                   double (*restrict mid)[WIDTH + PADDING], double *restrict out) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < WIDTH; j++) mid[i][j] = in[i][j] * 2;
  for (int j = 0; j < WIDTH; j++)
    for (int i = 0; i < n; i++) out[j] += mid[i][j];
}

// CHECK-LABEL: void short_rows(
// CHECK: enter data map(to: mid[0:n])
static void short_rows(int n, double (*restrict in)[WIDTH + PADDING],
                       double (*restrict mid)[WIDTH + PADDING], double *restrict out) {
  for (int i = 0; i < n; i++)
    for (int j = 1; j < WIDTH; j++) mid[i][j] = in[i][j] * 3;
  for (int j = 1; j < WIDTH; j++)
    for (int i = 0; i < n; i++) out[j] += mid[i][j];
}

// The length of these rows has no name, so no test can tell whether they are padded.
// CHECK-LABEL: void deduced(
// CHECK: enter data map(to: rows[0:n])
static void deduced(int n, double (*restrict mid)[WIDTH + PADDING], double *restrict out) {
  __typeof__(*mid) *rows = mid;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < WIDTH; j++) rows[i][j] = i + j;
  for (int i = 0; i < n; i++) out[i] = rows[i][3];
}

// The test that guards the split loop does not get into the region's sections.
// CHECK-LABEL: void products(
// CHECK-NOT: unsigned long
// CHECK: enter data
// CHECK: one loop split into 2
// CHECK: exit data
void products(int n, double (*in)[WIDTH + PADDING], double (*out)[WIDTH + PADDING]) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++) in[i][j] += 1;
  for (int i = 0; i < n - 1; i++) {
    out[i][i] = 1;
    for (int j = i + 1; j < n; j++) {
      out[i][j] = 0;
      for (int k = 0; k < n; k++) out[i][j] += in[k][i] * in[k][j];
      out[j][i] = out[i][j];
    }
  }
}

// CHECK-LABEL: int main(
int main(int argc, char **argv) {
  const int n = 9 / argc, size = n * (WIDTH + PADDING);
  double *in = doubles(size), *mid = doubles(size), *out = doubles(WIDTH);
  passes(n, (void *)in, (void *)mid, out), show(mid, size), show(out, WIDTH);
  short_rows(n, (void *)in, (void *)mid, out), show(mid, size), show(out, WIDTH);
  deduced(n, (void *)mid, out), show(mid, size), show(out, WIDTH);
  products(n, (void *)in, (void *)mid), show(mid, size);
  products(n, (void *)in, (void *)in), show(in, size);
}
