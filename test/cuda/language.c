// C keeps its meaning in a companion, which is C++, or else the loop is refused.
// RUN: check-rewrite %s %t cuda
// RUN: FileCheck %s --input-file=%t/cuda.cu
// RUN: FileCheck %s --input-file=%t/cuda.report --check-prefix=REPORT
#include "data.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

#define N 100
#define UNUSED 7
#ifdef SINGLE
typedef float real;
#else
typedef double real;
#endif
#ifdef __cplusplus
#define SCALE 1000
#else
#define SCALE 2
#endif

#pragma pack(push, 1)
struct sample { char tag; double value; };
#pragma pack(pop)
struct tight { char tag; int value; } __attribute__((packed));
static struct { real x, y; } points[N];
enum colour { Red, Green };
static const double offset = 0.5;
static double out[N];

// CHECK-LABEL: namespace input_cu {
// CHECK: __device__ inline int abs(int a) { return ::abs(a); }
// CHECK: __device__ inline double sqrt(double a) { return ::sqrt(a); }
// CHECK: #define new new_
// CHECK-NOT: UNUSED
// CHECK: #ifdef SINGLE
// CHECK-NEXT: typedef float real;
// CHECK-NEXT: #else
// CHECK-NEXT: typedef double real;
// CHECK-NEXT: #endif
// CHECK-NEXT: #define SCALE 2
// CHECK: __device__ static real later(real value);

static real later(real value);

static void precision(const float *restrict in) {
  for (int i = 0; i < N; i++) out[i] = sqrt(in[i] + 40) + abs(in[i] * offset);
  show(out, N);
}

static void keywords(bool class) {
  for (int i = 0; i < N; i++) {
    register _Bool new = i % 2 == class;
    out[i] = new * SCALE;
  }
  show(out, N);
}

#undef SCALE
#define SCALE 3

static void layouts(void) {
  static struct sample samples[N];
  static struct tight tights[N];
  typedef short count;
  enum { Step = 5 };
  for (count i = 0; i < N; i++) {
    samples[i].value = tights[i].value = i * Step;
    points[i].y = later(i) * SCALE;
  }
  printf("%g %d %g\n", samples[N - 1].value, tights[N - 1].value, points[N - 1].y);
}

static real later(real value) { return value + offset; }

// CHECK: enum colour own = (enum colour)(i % 2), other = Green;
static void conversions(void) {
  for (int i = 0; i < N; i++) {
    enum colour own = i % 2, other = Green;
    out[i] = (own == other) * sizeof(double);
  }
  show(out, N);
}

static struct { struct {} nothing; char first; double last; } hollow[N];

static struct {
#ifdef __cplusplus
  float value;
#else
  int value;
#endif
} either[N];

static void refused(enum colour colour) {
  // REPORT: input.c:[[@LINE+1]]:3: remark: not rewritten: {{.*}}C takes this enumeration for unsigned
  for (int i = 0; i < N; i++) out[i] = colour - 1 < 0;
  show(out, N);
  // REPORT: input.c:[[@LINE+1]]:3: remark: not rewritten: {{.*}}may have another size in CUDA
  for (int i = 0; i < N; i++) out[i] += sizeof 'a';
  // REPORT: input.c:[[@LINE+1]]:3: remark: not rewritten: as CUDA it would not compile: {{.*}}laid out otherwise
  for (int i = 0; i < N; i++) hollow[i].first = i;
  // REPORT: input.c:[[@LINE+1]]:3: remark: not rewritten: {{.*}}it tests __cplusplus
  for (int i = 0; i < N; i++) out[i] += (either[i].value = i) / 2 + hollow[i].first;
  // REPORT: input.c:[[@LINE+1]]:3: remark: not rewritten: as CUDA it would not compile: {{.*}}[device-support]
  for (int i = 0; i < N; i++) {
    const struct sample own = {.value = i, .tag = 1};
    out[i] += own.value;
  }
  // REPORT: input.c:[[@LINE+1]]:3: note: rewritten for cuda
  for (int i = 0; i < N; i++) out[i] += colour == Red;
  show(out, N);
}

int main(void) {
  float in[N];
  for (int i = 0; i < N; i++) in[i] = i * 0.3f - 9;
  precision(in), keywords(true), layouts(), conversions(), refused(Red);
}
