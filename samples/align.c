/* The best local alignment of two DNA sequences, by Smith-Waterman with a linear gap penalty. The
 * sequences are random, except that the second holds a mutated copy of a part of the first.
 *
 * usage: align [length of the first] [length of the second]
 */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define MATCH 2
#define MISMATCH (-3)
#define GAP 4

struct hit {
  int score, i, j;
};

/* The k-th number of a random stream, by the SplitMix64 hash. */
static uint64_t draw(uint64_t k) {
  uint64_t z = (k + 1) * 0x9e3779b97f4a7c15ULL;
  z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9ULL;
  z = (z ^ (z >> 27)) * 0x94d049bb133111ebULL;
  return z ^ (z >> 31);
}

/* Fills the (n + 1) x (m + 1) table h, whose first row and column are zero. Returns the first of
 * its largest entries. */
static struct hit align(int n, int m, const char *a, const char *b, int *h) {
  const int width = m + 1;
  int best = 0, best_i = 0, best_j = 0;
  for (int i = 1; i <= n; i++)
    for (int j = 1; j <= m; j++) {
      int diagonal = h[(i - 1) * width + j - 1] + (a[i - 1] == b[j - 1] ? MATCH : MISMATCH);
      int up = h[(i - 1) * width + j] - GAP;
      int left = h[i * width + j - 1] - GAP;
      int score = diagonal > 0 ? diagonal : 0;
      if (up > score) score = up;
      if (left > score) score = left;
      h[i * width + j] = score;
      if (score > best) {
        best = score;
        best_i = i;
        best_j = j;
      }
    }
  return (struct hit){best, best_i, best_j};
}

int main(int argc, char **argv) {
  int n = argc > 1 ? atoi(argv[1]) : 12000;
  int m = argc > 2 ? atoi(argv[2]) : n;
  if (n < 1 || n > 40000 || m < 1 || m > 40000) {
    fprintf(stderr, "usage: align [length of the first, 1 to 40000] [length of the second]\n");
    return 2;
  }

  const int cells = (n + 1) * (m + 1);
  char *a = malloc(n);
  char *b = malloc(m);
  int *h = calloc(cells, sizeof(int));
  if (!a || !b || !h) {
    fprintf(stderr, "align: out of memory\n");
    return 1;
  }

  for (int i = 0; i < n; i++)
    a[i] = "ACGT"[draw(i) % 4];
  for (int j = 0; j < m; j++)
    b[j] = "ACGT"[draw(n + j) % 4];

  /* The copy drops one base in 41, and loses one in 10 to a mutation. */
  const int shared = (n < m ? n : m) / 3;
  for (int k = 0; k < shared; k++)
    if (draw(n + m + k) % 10 != 0) b[m / 2 + k] = a[n / 4 + k + k / 40];

  struct hit best = align(n, m, a, b, h);

  unsigned long checksum = 0;
  for (int c = 0; c < cells; c++)
    checksum += (unsigned long)h[c] * c;

  printf("%d x %d bases\n", n, m);
  printf("best score  %d, ending at %d and %d\n", best.score, best.i, best.j);
  printf("checksum    %lu\n", checksum);

  free(a);
  free(b);
  free(h);
  return 0;
}
