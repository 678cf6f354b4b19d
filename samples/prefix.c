/* The bookkeeping of a particle code. At each step the cells hold new numbers of particles. The
 * counts give each cell's offset in the particle array, and the cumulative cost of the cells says
 * where to cut them into parts of equal work.
 *
 * usage: prefix [cells] [steps]
 */
#include <stdio.h>
#include <stdlib.h>

#define PARTS 16

/* From 0 to 15 particles, by a hash of the cell and the step. */
static int particles_in(unsigned cell, unsigned step) {
  unsigned z = (cell + 1) * 0x9e3779b9u + step * 0x7f4a7c15u;
  z = (z ^ (z >> 16)) * 0x85ebca6bu;
  return (z ^ (z >> 13)) % 16;
}

/* Sets where each cell's particles start, and returns how many there are in all. */
static long offsets(int n, const int *count, long *start) {
  long next = 0;
  for (int i = 0; i < n; i++) {
    start[i] = next;
    next += count[i];
  }
  return next;
}

static void accumulate(int n, long *work) {
  for (int i = 1; i < n; i++)
    work[i] += work[i - 1];
}

/* The first cell at which the cumulative work reaches the goal. */
static int cut(int n, const long *work, long goal) {
  int low = 0, high = n - 1;
  while (low < high) {
    int middle = low + (high - low) / 2;
    if (work[middle] < goal)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 32000000;
  int steps = argc > 2 ? atoi(argv[2]) : 10;
  if (n < 1 || steps < 0) {
    fprintf(stderr, "usage: prefix [cells] [steps]\n");
    return 2;
  }

  int *count = calloc(n, sizeof(int));
  long *start = calloc(n, sizeof(long));
  long *work = calloc(n, sizeof(long));
  if (!count || !start || !work) {
    fprintf(stderr, "prefix: out of memory\n");
    return 1;
  }

  long particles = 0;
  unsigned long checksum = 0;
  for (int t = 0; t < steps; t++) {
    for (int i = 0; i < n; i++) {
      count[i] = particles_in(i, t);
      work[i] = 1 + count[i] * (count[i] - 1) / 2; /* The cell, and each pair in it. */
    }

    particles += offsets(n, count, start);
    accumulate(n, work);

    for (int i = 0; i < n; i++)
      checksum += (unsigned long)(start[i] + 3 * work[i]) * (i + 1);
  }

  int first_cut = cut(n, work, work[n - 1] / PARTS);

  printf("%d cells, %d steps, %ld particles in all\n", n, steps, particles);
  printf("work in the last step  %ld\n", work[n - 1]);
  printf("part 2 of %d starts at cell %d, particle %ld\n", PARTS, first_cut, start[first_cut]);
  printf("checksum               %lu\n", checksum);

  free(count);
  free(start);
  free(work);
  return 0;
}
