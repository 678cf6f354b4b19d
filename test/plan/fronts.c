// RUN: env PWADVISE_FLAGS=--tune check-rewrite %s %t omp-target acc cuda
// RUN: FileCheck %s --input-file=%t/omp-target.c --check-prefixes=ALL,TARGET
// RUN: FileCheck %s --input-file=%t/acc.c --check-prefixes=ALL,ACC
#include "data.h"

// TARGET: pw_spin(void)
// ACC-NOT: pw_spin

// ALL-LABEL: void factorise(
// ALL: a wavefront of points, on which i + j rises
// TARGET: omp target teams distribute
// TARGET-COUNT-2: omp parallel for reduction(+: a_value
// ACC: acc parallel loop gang
// ACC-COUNT-2: acc loop vector reduction(+: a_value
void factorise(int n, long (*a)[20]) {
  for (int i = 0; i < n; i++) {
    for (int j = 0; j < i; j++) {
      for (int k = 0; k < j; k++) a[i][j] -= a[i][k] * a[k][j];
      a[i][j] = (a[i][j] + a[j][j]) % 101;
    }
    for (int j = i; j < n; j++) {
      for (int k = 0; k < i; k++) a[i][j] -= a[i][k] * a[k][j];
      a[i][j] %= 103;
    }
  }
}

// The first half of the fronts would be empty.
// ALL-LABEL: void spans(
// ALL: a wavefront of points, on which j - i rises
// ALL: front_number = first_front;
// TARGET: omp parallel for reduction(min: best)
void spans(int n, long (*a)[20]) {
  for (int i = n - 1; i >= 0; i--) {
    const long toll = i % 3;
    for (int j = i + 1; j < n; j++) {
      long best = a[i][j];
      for (int k = i; k < j; k++)
        if (a[i][k] + a[k + 1][j] + toll < best) best = a[i][k] + a[k + 1][j] + toll;
      a[i][j] = best;
    }
  }
}

// ALL-LABEL: void steep(
// ALL: a wavefront of points, on which 2 * i + j rises
void steep(int n, int m, long (*a)[20]) {
  for (int i = 1; i < n; i++)
    for (int j = 1; j < n - 1; j++) {
      long sum = a[i - 1][j + 1];
      for (int k = 0; k < m; k++) sum += a[i][j - 1] % (k + 2);
      a[i][j] = sum % 107;
    }
}

// One thread would have to run a long loop, or the loop is too short to repay a launch.
// ALL-LABEL: void tiled(
// ALL-COUNT-2: a wavefront of tiles
void tiled(int n, long (*a)[20]) {
  for (int i = 1; i < n; i++)
    for (int j = 1; j < n; j++)
      for (int k = 0; k < j; k++) a[i][j] = (a[i][j] * 3 + a[i][k] + a[i - 1][j]) % 109;
  for (int i = 1; i < n; i++)
    for (int j = 1; j < n; j++) {
      long sum = a[i - 1][j];
      for (int k = 0; k < 40; k++) sum += a[i][j - 1] % (k + 2);
      a[i][j] = sum % 107;
    }
}

// ALL-LABEL: int main(
int main(int argc, char **argv) {
  const int sizes[] = {20, 0, 1, 2, 7};
  for (int turn = 0; turn < 5; turn++) {
    int n = sizes[turn] / argc;
    long (*a)[20] = malloc(n * sizeof *a);
    for (int step = 0; step < 4; step++) {
      for (int i = 0; i < 20 * n; i++) a[i / 20][i % 20] = rand() % 50;
      if (step == 0) factorise(n, a);
      if (step == 1) spans(n, a);
      if (step == 2) steep(n, n - 2, a);
      if (step == 3) tiled(n, a);
      for (int i = 0; i < 20 * n; i++) printf("%ld ", a[i / 20][i % 20]);
    }
  }
  puts("");
}
