// RUN: pwadvise %s | grep -v ' | ' | FileCheck %s
double x[1000], m[100][100];

void flow(void) {
  // CHECK: :[[@LINE+3]]:3: remark: sequential: an iteration needs a value of 'x' that an earlier one writes [recurrence]
  // CHECK-NEXT: :[[@LINE+3]]:5: note: 'x[i]' is written here
  // CHECK-NEXT: :[[@LINE+2]]:12: note: and read as 'x[i - 1]' one iteration later
  for (int i = 1; i < 1000; i++)
    x[i] = x[i - 1] / 2 + 1;
}

void distances(void) {
  // CHECK: and read as 'x[i + 6]' 3 iterations later
  for (int i = 900; i > 0; i -= 2) x[i] = x[i + 6];
  // CHECK: an iteration overwrites a value of 'x' that an earlier one reads
  // CHECK: and written as 'x[i]' 4 iterations later
  for (int i = 0; i < 900; i++) x[i] = x[i + 4];
  // CHECK: several iterations write to the same place in 'x'
  for (int i = 0; i < 900; i++) x[i / 2] = i;
}

void lines(void) {
  // CHECK: :[[@LINE+1]]:3: remark: parallel
  for (int line = 0; line < 100; line++)
    // CHECK: :[[@LINE-1]]:3: note: the enclosing loop is parallel
    for (int i = 1; i < 100; i++) m[line][i] += m[line][i - 1] / 2;
}
