// RUN: pwadvise %s --emit=omp-target --cost-model=off -o %t.c | FileCheck %s
// RUN: pwadvise %s --format=json --function=header | FileCheck %s --check-prefix=JSON

// CHECK: warning: this annotation is ignored: expected 'distinct(ARRAY)'{{.*}}[bad-annotation]
// CHECK: warning: this annotation is ignored: no loop or function follows it [bad-annotation]
/* pwadvise: assume unique(x) */
double unseen(double x);
/* pwadvise: assume pure */
int count;

/* pwadvise: assume pure */
double trusted(double x);

// CHECK: [[#@LINE+5]]:3: remark: unknown: it calls 'unseen'
// CHECK: note: to change that, name the file that defines it
// CHECK: [[#@LINE+4]]:3: remark: parallel
// CHECK: note: this assumes that the function is pure
void calls(int n, double *a) {
  for (int i = 0; i < n; i++) a[i] = unseen(i);
  for (int i = 0; i < n; i++) a[i] = trusted(i);
}

// CHECK: note: fix: move the other assignments before the loop
// CHECK-NEXT: s = 0; for (i = 0; i < n; i++)
// JSON: "message": "move the other assignments before the loop",
// JSON: "text": "s = 0; "
double header(int n, const double *a) {
  int i;
  double s;
  for (i = 0, s = 0; i < n; i++) s += a[i];
  return s;
}
