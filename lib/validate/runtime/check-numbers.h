/* Compares what two versions of a loop have left in memory, number by number. */
#pragma once

#include "Findings.h"
#include "check-calls.h"

#include <float.h>
#include <stdio.h>
#include <string.h>

typedef long double Wide;
typedef struct pw_check_part Part;

static Wide absolute(Wide x) { return x < 0 ? -x : x; }
static Wide larger(Wide x, Wide y) { return x > y ? x : y; }

static Wide realAt(const void *at, size_t bytes) {
  union {
    float single;
    double twice;
    Wide wide;
  } any;
  memcpy(&any, at, bytes);
  return bytes == sizeof(float) ? any.single : bytes == sizeof(double) ? any.twice : any.wide;
}

/* A sum that the original loop has made, kept more precisely. */
struct Sum {
  const void *place;
  uint64_t terms;
  Wide rounded;        /* As the original has it. */
  Wide precise, error; /* Neumaier's compensated sum is the two together. */
  Wide magnitude;      /* The sum of the terms' sizes. */
  Wide drift;          /* The furthest that the rounded sum has been from the precise one. */
};

/* A hash table, by place. */
static struct Sums {
  struct Sum *slots;
  size_t room, count;
} sums;

static struct Sum *slotFor(const void *place) {
  size_t at = ((uintptr_t)place * 0x9e3779b97f4a7c15U >> 24) & (sums.room - 1);
  while (sums.slots[at].place && sums.slots[at].place != place) at = (at + 1) & (sums.room - 1);
  return &sums.slots[at];
}

/* Null if there are too many already. */
static struct Sum *sumAt(const void *place) {
  enum { MostSlots = 1 << 20 };
  if (2 * sums.count >= sums.room && sums.room < MostSlots) {
    const struct Sums old = sums;
    sums.room = old.room ? 4 * old.room : 16;
    if (!(sums.slots = calloc(sums.room, sizeof *sums.slots))) _exit(1);
    for (struct Sum *each = old.slots; each < old.slots + old.room; each++)
      if (each->place) *slotFor(each->place) = *each;
    free(old.slots);
  }
  struct Sum *sum = slotFor(place);
  if (!sum->place && 2 * sums.count >= sums.room) return NULL;
  if (!sum->place) sums.count++, sum->place = place;
  return sum;
}

void pw_check_add(void *place, unsigned long bytes, Wide old) {
  const Wide term = realAt(place, bytes);
  if (bytes == sizeof(float))
    *(float *)place += (float)old;
  else
    *(double *)place += (double)old;
  struct Sum *sum = sumAt(place);
  if (!sum) return;
  if (sum->terms == 0 || sum->rounded != old)
    *sum = (struct Sum){.place = place, .precise = old, .magnitude = absolute(old)};
  const Wide next = sum->precise + term;
  sum->error += absolute(sum->precise) >= absolute(term) ? sum->precise - next + term
                                                         : term - next + sum->precise;
  sum->precise = next;
  sum->terms++;
  sum->magnitude += absolute(term);
  sum->rounded = realAt(place, bytes);
  sum->drift = larger(sum->drift, absolute(sum->rounded - next - sum->error));
}

/* Some elements that the loop may write. */
struct Data {
  const char *name;
  char *start;
  long first, count, row;
  Part *type;
  int reordered; /* As `pw_check_data` takes it. */
};

/* The way from a variable to one of its numbers, backwards. */
struct Way {
  const struct Way *outer;
  const char *member;
  long index;
};

struct Comparison {
  struct PwadviseRegion *region;
  const struct Data *data;
  const char *original, *rewritten;
  double relative, absolute; /* The user's. */
  int deviceMath;            /* As `pw_check_finish` takes it. */
  Wide scale;                /* The largest of the data and of the running totals. */
  uint64_t numbers;
};

static size_t spell(const struct Way *way, char *text, size_t room) {
  size_t used = way->outer ? spell(way->outer, text, room) : 0;
  used += way->member ? snprintf(text + used, room - used, "%s", way->member)
                      : snprintf(text + used, room - used, "[%ld]", way->index);
  return used < room ? used : room - 1;
}

static void spellNumber(const Part *type, const char *at, char *text, size_t room) {
  if (type->pw_kind == pw_check_real) {
    snprintf(text, room, "%.*Lg", type->pw_bytes == sizeof(float) ? 9 : 17,
             realAt(at, type->pw_bytes));
    return;
  }
  uint64_t bits = 0;
  const size_t bytes = type->pw_bytes < sizeof bits ? type->pw_bytes : sizeof bits;
  const int unused = 8 * (int)(sizeof bits - bytes);
  memcpy(&bits, at, bytes);
  if (type->pw_kind == pw_check_signed)
    snprintf(text, room, "%lld", (long long)(bits << unused) >> unused);
  else
    snprintf(text, room, "%llu", (unsigned long long)bits);
}

/* The part of the scale by which a number may be off, and why. */
static double toleranceFor(const struct Comparison *comparison, size_t bytes, uint32_t *leeway) {
  const int reordered = comparison->data->reordered, math = comparison->deviceMath;
  *leeway |= (reordered ? PwadviseReordered : 0) | (math ? PwadviseDeviceMath : 0);
  if (!reordered && !math) return 0;
  const int single = sizeof(float);
  return bytes == sizeof(float) || reordered == single || math == single ? 1e-4 : 1e-10;
}

/* Results of sines and the like are near 1, and what is left of their differences may be tiny. */
static Wide noiseOf(const struct Comparison *comparison) {
  return comparison->deviceMath ? 0.01 : 0;
}

/* A sum in another order may be as far off as the original's ever was, twice over, or as a random
 * walk of rounding errors would take it. */
static int isSumRight(struct Comparison *comparison, const struct Sum *sum, size_t bytes,
                      Wide found, double tolerance) {
  const Wide precise = sum->precise + sum->error, error = absolute(found - precise),
             unit = bytes == sizeof(float) ? FLT_EPSILON : DBL_EPSILON;
  uint64_t root = 1;
  while (root * root < sum->terms) root *= 2;
  Wide allowed = larger(2 * sum->drift, 2 * root * unit * sum->magnitude);
  if (comparison->deviceMath) allowed += tolerance * (sum->magnitude + root * noiseOf(comparison));
  if (!(error <= allowed)) return 0;

  /* What has cancelled to nothing has no relative error to speak of. */
  struct PwadviseRegion *region = comparison->region;
  const Wide size = larger(absolute(precise), sum->magnitude / root);
  if (absolute(found - sum->rounded) > region->sumDifference * size) {
    region->terms = sum->terms;
    region->sumDifference = (double)(absolute(found - sum->rounded) / size);
    region->originalError = (double)(absolute(sum->rounded - precise) / size);
    region->rewrittenError = (double)(error / size);
  }
  return 1;
}

static const struct Sum *sumFor(const struct Comparison *comparison, size_t offset, size_t bytes) {
  const struct Sum *sum = sums.room ? slotFor(comparison->data->start + offset) : NULL;
  return sum && sum->place && sum->rounded == realAt(comparison->original + offset, bytes) ? sum
                                                                                           : NULL;
}

static int areClose(struct Comparison *comparison, size_t offset, size_t bytes) {
  struct PwadviseRegion *region = comparison->region;
  const Wide old = realAt(comparison->original + offset, bytes),
             new = realAt(comparison->rewritten + offset, bytes);
  if (old == new || (old != old && new != new)) return 1;
  if (!__builtin_isfinite(old) || !__builtin_isfinite(new)) return 0;
  const Wide gap = absolute(old - new), size = larger(absolute(old), absolute(new));
  uint32_t leeway = 0;
  const double tolerance = toleranceFor(comparison, bytes, &leeway);
  const struct Sum *sum = sumFor(comparison, offset, bytes);
  if (sum && isSumRight(comparison, sum, bytes, new, tolerance)) return 1;
  Wide scale = larger(comparison->scale, size) + noiseOf(comparison);
  if (gap <= larger(comparison->absolute, 0) + larger(comparison->relative, 0) * size)
    scale = size, leeway = PwadviseUsersWish;
  else if (sum || comparison->relative >= 0 || gap > tolerance * scale)
    return 0;
  else if (tolerance > region->tolerance)
    region->tolerance = tolerance;
  region->leeway |= leeway;
  region->largestDifference = (double)larger(region->largestDifference, gap / scale);
  return 1;
}

static void noteDifference(struct Comparison *comparison, const Part *type, size_t offset,
                           const struct Way *way) {
  struct PwadviseRegion *region = comparison->region;
  if (region->differences++ > 0) return;
  spell(way, region->element, sizeof region->element);
  spellNumber(type, comparison->original + offset, region->original, sizeof region->original);
  spellNumber(type, comparison->rewritten + offset, region->rewritten, sizeof region->rewritten);
  const struct Sum *sum =
      type->pw_kind == pw_check_real ? sumFor(comparison, offset, type->pw_bytes) : NULL;
  if (sum) snprintf(region->precise, sizeof region->precise, "%.17Lg", sum->precise + sum->error);
  region->execution = region->entered;
}

typedef void Visitor(struct Comparison *, const Part *type, size_t offset, const struct Way *);

static void visitNumbers(struct Comparison *comparison, const Part *type, size_t offset,
                         const struct Way *outer, Visitor *visit) {
  struct Way way = {outer, NULL, 0};
  const Part *part = type + 1;
  if (type->pw_kind == pw_check_array) {
    for (size_t at = 0; part->pw_bytes > 0 && at < type->pw_bytes;
         at += part->pw_bytes, way.index++)
      visitNumbers(comparison, part, offset + at, &way, visit);
  } else if (type->pw_kind == pw_check_record) {
    for (; part < type + type->pw_parts; part += part->pw_parts) {
      way.member = part->pw_name;
      visitNumbers(comparison, part, offset + part->pw_offset, &way, visit);
    }
  } else {
    visit(comparison, type, offset, outer);
  }
}

static void visitData(struct Comparison *comparison, Visitor *visit) {
  const struct Data *data = comparison->data;
  const struct Way name = {NULL, data->name, 0}, row = {&name, NULL, data->row};
  for (long at = 0; at < data->count; at++) {
    const struct Way element = {data->row < 0 ? &name : &row, NULL, data->first + at};
    /* The type of a variable that is no array has a name. */
    visitNumbers(comparison, data->type, at * data->type->pw_bytes,
                 data->type->pw_name ? &name : &element, visit);
  }
}

static void measureNumber(struct Comparison *comparison, const Part *type, size_t offset,
                          const struct Way *way) {
  (void)way;
  comparison->numbers++;
  if (type->pw_kind != pw_check_real) return;
  const Wide size = absolute(realAt(comparison->original + offset, type->pw_bytes));
  if (__builtin_isfinite(size)) comparison->scale = larger(comparison->scale, size);
}

static void compareNumber(struct Comparison *comparison, const Part *type, size_t offset,
                          const struct Way *way) {
  if (memcmp(comparison->original + offset, comparison->rewritten + offset, type->pw_bytes) != 0 &&
      (type->pw_kind != pw_check_real || !areClose(comparison, offset, type->pw_bytes)))
    noteDifference(comparison, type, offset, way);
}

static void compareData(struct Comparison *comparison) {
  visitData(comparison, measureNumber);
  const size_t bytes = comparison->data->count * comparison->data->type->pw_bytes;
  if (memcmp(comparison->original, comparison->rewritten, bytes) != 0)
    visitData(comparison, compareNumber);
}
