/* Follows prelude.h in the traced run, which finds the part of each array that a call touches. It
 * rejects a call that has undefined behaviour, runs long, or makes a value too large or too fine
 * for sums to be exact in any order. */
#include <setjmp.h>
#include <signal.h>

enum { Blocks = 6, Reach = 400, MostRows = 32, MostIterations = 600 };
static struct block {
  struct cell memory[4 * Reach]; /* Twice the reach each way, so that no two blocks meet. */
  long first, end;
} blocks[Blocks];
static long iterations, used_rows, used_columns;
static sigjmp_buf rejected;

static void reject(int signal) { siglongjmp(rejected, 1); }

static void *origin(int block) { return blocks[block].memory + 2 * Reach; }

/* Notes `count` elements from p[index]: one for an access, none for a pointer that is only made. */
static void *touch(const void *p, __int128 index, long size, int count) {
  long number = ((char *)p - (char *)blocks) / sizeof *blocks;
  struct block *block = &blocks[number];
  index += ((char *)p - (char *)origin(number)) / size;
  if (index < -Reach || index >= Reach) reject(0);
  if (index < block->first) block->first = index;
  if (index + count > block->end) block->end = index + count;
  return (char *)origin(number) + (long)index * size;
}
#define AT(p, index) (*(__typeof__(&*(p)))touch(p, index, sizeof *(p), 1))
#define PLUS(p, index) ((__typeof__(&*(p)))touch(p, index, sizeof *(p), 0))

static double *in_row(double **r, __int128 row, __int128 column) {
  if (row < 0 || row >= MostRows || column < 0 || column >= MostRows) reject(0);
  if (row >= used_rows) used_rows = row + 1;
  if (column >= used_columns) used_columns = column + 1;
  return &r[row][column];
}

static double exact(double value) {
  if (!(fabs(value) < 1 << 20) || value * 256 != (long)(value * 256)) reject(0);
  return value;
}

static int iterate(void) {
  if (++iterations > MostIterations) reject(0);
  return 1;
}

/* Prints one line: the iterations and the extents, or nothing for a call that is rejected. */
static void trace(void (*run)(int, int, int, int, int), int n, int m, int k, int shift, int kind) {
  signal(SIGILL, reject), signal(SIGTRAP, reject), signal(SIGFPE, reject);
  iterations = used_rows = used_columns = 0;
  for (int i = 0; i < Blocks; i++) blocks[i].first = blocks[i].end = 0;
  if (!sigsetjmp(rejected, 1)) {
    run(n, m, k, shift, kind);
    printf("%ld %ld %ld", iterations, used_rows, used_columns);
    for (int i = 0; i < Blocks; i++) printf(" %ld %ld", blocks[i].first, blocks[i].end);
  }
  printf("\n");
}
