/* Follows prelude.h in files that hold programs from chains.py. */

enum Element { Unsigned, UnsignedLong, Int, Long, Double };

/* Plain noise would bring every scan but the sum to a fixed value within a few elements. */
enum Flavour { Noise, Small, Odd, Rising, Falling, FewBits, MostBits, FewZeros, Mixed };

static long flavoured(long i, long size, int flavour, int salt) {
  unsigned z = (unsigned)(i + 1) * 0x9e3779b9u + salt * 0x7f4a7c15u;
  z = (z ^ z >> 15) * 0x85ebca6bu;
  z = (z ^ z >> 13) >> 4;
  long bit = z % size < 12 ? 1L << (z >> 20) % 30 : 0;
  switch (flavour) {
  case Small: return z % 4;
  case Odd: return z % 1000 | 1;
  case Rising: return i / 4 + z % 50;
  case Falling: return (size - i) / 4 + z % 50;
  case FewBits: return i < size / 3 ? 0 : bit;
  case MostBits: return 0x3fffffff ^ bit;
  case FewZeros: return i > size / 2 && bit ? 0 : z % 9 + 1;
  case Mixed: return (long)(z % 19) - 6;
  default: return z % 1000;
  }
}

static void fill(void *a, long size, int element, int flavour, int salt) {
  for (volatile long i = 0; i < size; i++) {
    long value = flavoured(i, size, flavour, salt);
    if (element == Double) ((double *)a)[i] = value;
    else if (element == Long || element == UnsignedLong) ((long *)a)[i] = value;
    else ((int *)a)[i] = value;
  }
}

static void show(const void *a, long bytes) {
  unsigned long hash = 0;
  for (volatile long i = 0; i < bytes; i += 4) {
    unsigned word;
    memcpy(&word, (const char *)a + i, 4);
    hash = (hash ^ hash >> 29 ^ word) * 0x100000001b3;
  }
  printf(" %lx", hash);
}
