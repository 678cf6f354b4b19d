// RUN: %verdicts %s --emit=omp-target
// RUN: pwadvise %s --emit=omp-target -o %t.c | FileCheck %s --check-prefix=REPORT
// RUN: FileCheck %s --input-file=%t.c
// RUN: pwadvise %s --emit=omp 2>&1 | FileCheck %s --check-prefix=HOST
// RUN: pwadvise %s --emit=omp-target --format=json -o %t.c | FileCheck %s --check-prefix=JSON
// RUN: pwadvise %s --emit=omp-target --cost-model=off -o %t.c | FileCheck %s --check-prefix=OFF
// RUN: pwadvise %s --emit=omp-target --cost=copy-gbs=900 --function=saxpy -o %t.c | FileCheck %s --check-prefix=FAST
// RUN: exits 2 pwadvise %s --emit=omp --cost=speed=1 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// RUN: exits 2 pwadvise %s --emit=omp --cost=cores=0 2>&1 | FileCheck %s --check-prefix=ZERO
// OFF-NOT: not rewritten
// FAST: 1 rewritten
// UNKNOWN: --cost has no figure 'speed'; it has copy-gbs,
// ZERO: --cost=cores takes a number from 1e-6 to 1e9, not '0'
static double small[3], u[1000][1000];

// REPORT: not rewritten: copying its data would take about {{[0-9.]+}} times as long as running it on the host
// REPORT: note: to change that, give pwadvise a caller that runs it repeatedly
// HOST-DAG: #pragma omp parallel for if(n > {{[0-9]+}})
void saxpy(int n, float a, const float *restrict x, float *restrict y) {
  for (int i = 0; i < n; i++) y[i] += a * x[i]; // is: parallel forall declined:not-profitable
}

// HOST-DAG: not rewritten: it is too short
void tiny(void) {
  for (int i = 0; i < 3; i++) small[i] = 0; // is: parallel forall declined:too-small
}

// CHECK-LABEL: void {{m}}ultiply(
// CHECK: 1.0 * n * n * {{n}} >
void multiply(int n, const double *restrict a, const double *restrict b, double *restrict c) {
  for (int i = 0; i < n; i++) // is: parallel forall
    for (int j = 0; j < n; j++)
      for (int k = 0; k < n; k++) c[i * n + j] += a[i * n + k] * b[k * n + j];
}

// The boundary is too small for the device, but there it saves a copy in every step.
// CHECK-LABEL: void {{r}}elax(
// CHECK: #pragma omp target {{d}}ata map(tofrom: u)
// CHECK-NOT: target {{u}}pdate
// REPORT: data stays on the device from here to line
// REPORT: note: it copies in and out 'u'
// JSON: "regions": [
// JSON: "function": "relax",
// JSON: "section": "u",
// JSON-NEXT: "moves": "tofrom"
void relax(void) {
  for (int t = 0; t < 500; t++) {
    for (int j = 0; j < 8; j++) u[0][j] = t; // is: parallel forall
    for (int i = 1; i < 1000; i++)           // is: parallel forall
      for (int j = 0; j < 1000; j++) u[i][j] = (u[i][j] + u[0][j]) / 2;
  }
}

// It would pay for a long row, but the loop around it has none.
double triangle(const double *x) {
  double sum = 0;
  for (int k = 1; k < 2000; k++) {
    double own = 0;
    for (int i = 0; i < k; i++) own += x[i] / (i + sum); // is: parallel scalar-reduction declined:not-profitable
    sum = own;
  }
  return sum;
}

// A launch for each row would lose more than copying the grid twice, so the region ends before it.
// CHECK-LABEL: void {{s}}ubstitute(
// CHECK: #pragma omp target {{d}}ata
// CHECK-NOT: target {{u}}pdate
void substitute(void) {
  for (int t = 0; t < 500; t++)
    for (int i = 1; i < 1000; i++) // is: parallel forall
      for (int j = 0; j < 1000; j++) u[i][j] = (u[i][j] + u[0][j]) / 2;
  for (int i = 1; i < 1000; i++) {
    double sum = 0;
    for (int j = 0; j < 900; j++) sum += u[i - 1][j]; // is: parallel scalar-reduction declined:too-small
    u[i][0] = sum;
  }
}

// REPORT: estimated time saved
// REPORT-NEXT: ms {{.*}}cost.c:{{[0-9]+}} in 'relax'
// REPORT-NEXT: in 'substitute'
// REPORT-NEXT: in 'multiply'
