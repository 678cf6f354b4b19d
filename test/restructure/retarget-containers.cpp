// A thread's own container has no place in a sequential program.
// RUN: pwadvise %s --emit=omp-target --retarget 2>%t | diff %s -
// RUN: grep 'not retargeted' %t | FileCheck %s
#include <complex>
#include <vector>

double keeps_original(int n, double *__restrict a) {
  std::vector<double> w(3, 1.0);
  // CHECK: :[[@LINE+1]]:13: remark: not retargeted: {{.*}}'w'
#pragma omp parallel for firstprivate(w)
  for (int i = 0; i < n; i++) w[0] = a[i], a[i] = w[0] + w[1];
  return w[0];
}

double starts_empty(int n, double *__restrict a) {
  std::vector<double> w(3, 1.0);
  // CHECK-NEXT: :[[@LINE+1]]:13: remark: not retargeted: {{.*}}'w'
#pragma omp parallel for private(w)
  for (int i = 0; i < n; i++) a[i] = w.size();
  return a[0];
}

void starts_at_zero(int n, double *a) {
  std::complex<double> z(3, 1);
  // CHECK-NEXT: :[[@LINE+1]]:13: remark: not retargeted: each thread constructs its own 'z'
#pragma omp parallel for private(z)
  for (int i = 0; i < n; i++) a[i] += z.real();
}
