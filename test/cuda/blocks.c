// What the threads of a block do together.
// RUN: check-rewrite %s %t cuda
// RUN: FileCheck %s --input-file=%t/cuda.cu
// RUN: env PWADVISE_FLAGS=--tune=large check-rewrite %s %t cuda
// RUN: env PWADVISE_FLAGS=--tune=shared check-rewrite %s %t cuda
// RUN: FileCheck %s --input-file=%t/cuda.cu --check-prefix=PLAIN
// PLAIN-NOT: {{pw::(Panel|Window|Bins|Tile)}}
#include "data.h"

enum { N = 150, K = 37 };
static double a[N][N], b[N][N], c[N][N], x[N * N], y[N * N];
static int start[N + 1], column[N * N];
static long count[2000];

// CHECK: #include <cub/block/block_scan.cuh>
// CHECK: #include <cub/warp/warp_reduce.cuh>
// CHECK-LABEL: namespace input_cu {

// CHECK-LABEL: void extremes_kernel(
// CHECK: double sum = pw_sum.start();
// CHECK: pw_sum.add(sum);
// CHECK: pw::Total<double, pw::Max> pw_most(most);
static void extremes(int n) {
  double sum = 1, most = -1e300;
  for (int i = 0; i < n; i++) {
    sum += x[i];
    if (x[i] > most) most = x[i];
  }
  printf("%g %g\n", sum, most);
}

// CHECK-LABEL: void running_totals_kernel(
// CHECK: void running_kernel(
// CHECK: sum = sum_scan.before(sum);
static void running(int n) {
  double sum = 3;
  for (int i = 0; i < n; i++) {
    y[i] = sum;
    sum += x[i];
  }
  printf("%g\n", sum);
}

// The counts go below zero and above 32 bits, and some bins are beyond a block's room.
// CHECK-LABEL: void histogram_kernel(
// CHECK: __shared__ pw::Bins<long,
// CHECK: count[column[i] * 13] += (long)x[i] * 500000000;
static void histogram(int n) {
  for (int i = 0; i < n; i++)
    count[column[i] * 13] = count[column[i] * 13] + (long)x[i] * 500000000;
}

// CHECK-LABEL: void sparse_kernel(
// CHECK: const pw::Group<4> pw_group;
// CHECK: for (int k : pw_group.share(start[i], start[i + 1]))
// CHECK: pw_group.join<pw::Sum>(sum);
// CHECK-NEXT: if (pw_group.leads()) y[i] = sum;
static void sparse(int n) {
  for (int i = 0; i < n; i++) {
    double sum = i;
    for (int k = start[i]; k < start[i + 1]; k++)
      sum += x[k] * a[0][column[k]];
    y[i] = sum;
  }
}

// CHECK-LABEL: void scatter_kernel(
// CHECK: pw::atomic(y[column[k]]) += x[k];
static void scatter(int n) {
  for (int i = 0; i < n; i++)
    for (int k = start[i]; k < start[i + 1]; k++)
      y[column[k]] += x[k];
}

// CHECK-LABEL: void product_kernel(
// CHECK: __shared__ pw::Panel<double> a_i_tile;
// CHECK: sum += a_i_tile.at[k_turn][pw_point.y] * b_j_tile.at[k_turn][pw_point.x];
static void product(int n, int m, int depth) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++) {
      double sum = i - j;
      for (int k = 0; k < depth; k++)
        sum += a[i][k] * b[k][j];
      c[i][j] = 2 * sum - c[i][j];
    }
}

// CHECK-LABEL: void half_product_kernel(
// CHECK: if (!__syncthreads_or(pw_has_points)) continue;
static void half_product(int n) {
  for (int i = 0; i < n; i++)
    for (int j = 0; j <= i; j++)
      for (int k = 0; k < K; k++)
        c[i][j] += a[i][k] * a[j][k];
}

// The corners of the window lie outside the array's section.
// CHECK-LABEL: void sweep_kernel(
// CHECK: __shared__ pw::Window<double, 64, 64, 1, 1, 256> u_window;
// CHECK: u_window(i_point, tile_step) = fmod(u_window(i_point - 1, tile_step - 1) +
// CHECK: __syncthreads();
static void sweep(int n, double *u) {
  for (int i = 1; i < n - 1; i++)
    for (int j = 1; j < n - 1; j++)
      u[i * n + j] = fmod(u[(i - 1) * n + j] + u[i * n + j - 1] - u[(i + 1) * n + j] + u[i * n + j + 1], 9);
}

// Some turns skip the load, so the compiler would repeat it.
// CHECK-LABEL: void pairs_kernel(
// CHECK: double p_i_at = p[i].at;
// CHECK: force += p[j].at - p_i_at;
struct particle { double at, force; };
static void pairs(int n, struct particle *p) {
  for (int i = 0; i < n; i++) {
    double force = 0;
    for (int j = 0; j < n; j++)
      if (j != i) force += p[j].at - p[i].at;
    p[i].force = force;
  }
}

int main(void) {
  fill(a[0], N * N), fill(b[0], N * N), fill(x, N * N);
  for (int i = 0; i < N; i++) start[i + 1] = start[i] + i % 11;
  for (int i = 0; i < N * N; i++) column[i] = i * 7 % N;
  for (int n = 0; n <= N; n += n < 2 ? 1 : 74) {
    extremes(n * n), running(n * n), histogram(n * n), sparse(n), scatter(n);
    product(n, n / 2, K), product(n / 3, n, 0), half_product(n), sweep(n, b[0]);
    pairs(n, (struct particle *)x);
    show(y, N * N), show(b[0], N * N), show(c[0], N * N), show(x, N * N);
    fill(x, N * N);
  }
  for (int k = 0; k < 2000; k += 13) printf("%ld ", count[k]);
}
