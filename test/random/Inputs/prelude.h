/* The start of every generated file. A value depends only on its subscript, so it is the same in
 * the traced run and in the real one. Counters are volatile to keep these loops sequential. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct cell { double u, v; int tag; };
struct view { double *a, *b, *c; int *h, *x; struct cell *p; double **r; int n; double sum; };

static long hide(long value) {
  volatile long hidden = value;
  return hidden;
}

static int noise(long i, int salt) { return (int)((i * i / 7 + (i + 1000) * 37 + salt * 11) % 23); }

static void fill_double(double *a, long first, long end, int salt) {
  for (volatile long i = first; i < end; i++) a[i] = (noise(i, salt) - 9) / 4.0;
}

static void fill_int(int *h, long first, long end, int salt) {
  for (volatile long i = first; i < end; i++) h[i] = noise(i, salt) % 6;
}

/* A permutation, repeats, rising offsets, some negative values, or the identity. */
static void fill_index(int *x, long first, long end, int kind) {
  for (volatile long i = first; i < end; i++)
    x[i] = kind == 0 ? i ^ 3 : kind == 1 ? noise(i, 0) % 5 : kind == 2 ? i + i / 2
         : kind == 3 ? noise(i, 1) % 9 - 2 : i;
}

static void fill_cell(struct cell *p, long first, long end, int salt) {
  for (volatile long i = first; i < end; i++)
    p[i] = (struct cell){noise(i, salt) / 4.0, 3 - noise(i, salt + 1) / 2.0, noise(i, salt) % 4};
}

/* Rows in blocks of their own, in one slab, or in a slab where each pair shares its memory. */
static double **new_rows(long rows, long columns, int layout) {
  if (rows == 0) return NULL;
  double **r = malloc(rows * sizeof *r);
  long sharing = layout == 2 ? 2 : 1;
  r[0] = malloc((layout ? (rows + sharing - 1) / sharing : 1) * columns * sizeof **r);
  for (volatile long i = 0; i < rows; i++) {
    if (i > 0) r[i] = layout ? r[0] + i / sharing * columns : malloc(columns * sizeof **r);
    fill_double(r[i], 0, columns, i / sharing);
  }
  return r;
}

static void show_double(const double *a, long size) {
  double sum = 0;
  for (volatile long i = 0; i < size; i++) sum += a[i] * (i % 251 + 1);
  printf(" %.17g", sum);
}

static void show_int(const int *h, long size) {
  long sum = 0;
  for (volatile long i = 0; i < size; i++) sum += h[i] * (i % 251 + 1);
  printf(" %ld", sum);
}

static void show_cell(const struct cell *p, long size) {
  double sum = 0;
  for (volatile long i = 0; i < size; i++) sum += (p[i].u + 3 * p[i].v + 7 * p[i].tag) * (i + 1);
  printf(" %.17g", sum);
}

static void show_and_free_rows(double **r, long rows, long columns, int layout) {
  for (volatile long i = rows - 1; i >= 0; i--) {
    show_double(r[i], columns);
    if (i == 0 || !layout) free(r[i]);
  }
  free(r);
}
