// RUN: %verdicts %s --emit=omp
// RUN: pwadvise %s --emit=omp --cost-model=off 2>&1 >/dev/null | FileCheck %s
// CHECK: 5 loops: 5 parallel; 4 rewritten
double small[3], large[100000], m[100][100];

void sizes(int n) {
  for (int i = 0; i < 3; i++) small[i] = 0;      // is: parallel forall declined:too-small
  for (int i = 0; i < 100000; i++) large[i] = 0; // is: parallel forall
  for (int i = 0; i < n; i++) large[i] = 0;      // is: parallel forall
  for (int i = 0; i < 100; i++)                  // is: parallel forall
    for (int j = 0; j < 100; j++) m[i][j] = 0;
}
