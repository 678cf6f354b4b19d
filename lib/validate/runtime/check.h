/* The part of a checking build that all programming models share; check-calls.h has the outline.
 * It comes after a probe.
 *
 * The original loop runs in a copy of the process. So it starts from the same inputs at the same
 * addresses, and leaves no trace in the program, whatever it writes. */
#pragma once

#include "check-device.h"
#include "check-numbers.h"

#include <errno.h>
#include <limits.h>
#include <malloc.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/wait.h>

static int regionCount, executions;
static double usersRelative, usersAbsolute;
static struct PwadviseRegion *records;

static int current; /* The region that the main thread is in, or 0. */
static pid_t copy;  /* The process that runs its original loop, if any. */
static int channel; /* A pipe from that process. */
static int isCopy;  /* Whether this is that process. */
static uint64_t launchesBefore;

/* A program may have its own `read`, `write`, `close` or `kill`, so those go by their numbers. */
static void closeFile(int file) { syscall(SYS_close, file); }

/* Gives what has happened since the last call to the current region. */
static void settle(void) {
  static uint64_t launchesSettled;
  if (!records || isCopy) return;
  records[current].launches += ownLaunches - launchesSettled;
  launchesSettled = ownLaunches;
  records[current].bytesIn += __atomic_exchange_n(&bytesIn, 0, __ATOMIC_RELAXED);
  records[current].bytesOut += __atomic_exchange_n(&bytesOut, 0, __ATOMIC_RELAXED);
}

__attribute__((constructor(102))) static void openRecords(void) {
  const char *folder = getenv(PWADVISE_FINDINGS_VARIABLE), *rules = getenv(PWADVISE_CHECK_VARIABLE);
  if (!folder || !rules ||
      sscanf(rules, "%d %d %lf %lf", &regionCount, &executions, &usersRelative, &usersAbsolute) < 4)
    return;
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/regions.XXXXXX", folder);
  const size_t bytes = (regionCount + 1) * sizeof *records;
  const int file = mkostemp(path, O_CLOEXEC);
  if (file < 0 || ftruncate(file, (off_t)bytes) != 0) return;
  void *mapped = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (mapped != MAP_FAILED) records = mapped;
  closeFile(file);
  atexit(settle);
}

/* In the copy of the process. */

static struct Data *noted;
static size_t notedCount;

static void endCopy(void) { _exit(0); }

static void becomeCopy(void) {
  isCopy = 1;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  /* If the loop ends the program, nothing that has been buffered may be written twice. */
  atexit(endCopy);
  for (int each = 1; each < NSIG; each++) sigaction(each, &(struct sigaction){0}, NULL);
  const int nowhere = openat(AT_FDCWD, "/dev/null", O_WRONLY);
  dup2(nowhere, STDOUT_FILENO), dup2(nowhere, STDERR_FILENO);
  adoptCopies();
}

/* Makes an earlier note of the same array cover these elements too, if it has some of them. */
static int widen(struct Data *data, const char *start, long first, long count, int reordered) {
  const long size = data->type->pw_bytes, end = first + count, oldEnd = data->first + data->count;
  if (start - first * size != data->start - data->first * size || first >= oldEnd ||
      end <= data->first)
    return 0;
  if (first < data->first) data->first = first, data->start = (char *)start;
  data->count = (end > oldEnd ? end : oldEnd) - data->first;
  if (reordered && (!data->reordered || reordered < data->reordered)) data->reordered = reordered;
  return 1;
}

void pw_check_data(const char *name, const volatile void *zeroth, long first, long count, long row,
                   const Part *type, int reordered) {
  if (count <= 0) return;
  char *start = (char *)zeroth + first * (long)type->pw_bytes;
  for (struct Data *data = noted; row < 0 && data < noted + notedCount; data++)
    if (data->row < 0 && data->type->pw_bytes == type->pw_bytes &&
        widen(data, start, first, count, reordered))
      return;
  const size_t bytes = type->pw_parts * sizeof *type;
  noted = realloc(noted, (notedCount + 1) * sizeof *noted);
  Part *kept = malloc(bytes);
  if (!noted || !kept) endCopy();
  noted[notedCount++] =
      (struct Data){name, start, first, count, row, memcpy(kept, type, bytes), reordered};
}

static void sendBytes(const void *from, size_t bytes) {
  for (ssize_t sent; bytes > 0; from = (const char *)from + sent, bytes -= sent)
    if ((sent = syscall(SYS_write, channel, from, bytes)) <= 0) endCopy();
}

struct Heading {
  struct Sums sums;
  size_t dataCount;
  double scale;
  int deviceMath;
};

void pw_check_finish(double scale, int deviceMath) {
  const struct Heading heading = {sums, notedCount, scale, deviceMath};
  sendBytes(&heading, sizeof heading);
  sendBytes(sums.slots, sums.room * sizeof *sums.slots);
  for (const struct Data *data = noted; data < noted + notedCount; data++) {
    sendBytes(data, sizeof *data);
    sendBytes(&data->type->pw_parts, sizeof data->type->pw_parts);
    sendBytes(data->type, data->type->pw_parts * sizeof *data->type);
    sendBytes(data->start, data->count * data->type->pw_bytes);
  }
  endCopy();
}

/* In the program. */

static int receive(void *into, size_t bytes) {
  while (into && bytes > 0) {
    const ssize_t got = syscall(SYS_read, channel, into, bytes);
    if (got == 0 || (got < 0 && errno != EINTR)) return 0;
    if (got > 0) into = (char *)into + got, bytes -= got;
  }
  return bytes == 0;
}

static int compareNext(struct Comparison *comparison) {
  struct Data data;
  int parts;
  if (!receive(&data, sizeof data) || !receive(&parts, sizeof parts)) return 0;
  data.type = malloc(parts * sizeof *data.type);
  const int hasType = receive(data.type, parts * sizeof *data.type);
  const size_t bytes = hasType ? data.count * data.type->pw_bytes : 0;
  char *original = malloc(bytes), *rewritten = malloc(bytes);
  const int isWhole = hasType && rewritten && receive(original, bytes);
  if (isWhole) {
    readCurrent(rewritten, data.start, bytes);
    struct Comparison own = *comparison;
    own.data = &data, own.original = original, own.rewritten = rewritten;
    compareData(&own);
    comparison->numbers = own.numbers;
  }
  free(original), free(rewritten), free(data.type);
  return isWhole;
}

static void compareAll(struct PwadviseRegion *region) {
  struct Heading heading;
  if (!receive(&heading, sizeof heading)) return;
  sums = heading.sums;
  sums.slots = malloc(sums.room * sizeof *sums.slots);
  struct Comparison comparison = {.region = region,
                                  .relative = usersRelative,
                                  .absolute = usersAbsolute,
                                  .deviceMath = isOnGpu() ? heading.deviceMath : 0,
                                  .scale = heading.scale};
  int isWhole = receive(sums.slots, sums.room * sizeof *sums.slots);
  while (isWhole && heading.dataCount-- > 0) isWhole = compareNext(&comparison);
  if (isWhole && comparison.numbers > 0) region->compared++, region->numbers += comparison.numbers;
  free(sums.slots);
  sums = (struct Sums){0};
}

static void dismissCopy(void) {
  if (copy <= 0) return;
  syscall(SYS_kill, copy, SIGKILL);
  while (waitpid(copy, NULL, 0) < 0 && errno == EINTR) {
  }
  closeFile(channel);
  copy = 0;
}

/* The first executions may be empty, or fall back. So some later ones are tried too. */
static int isDue(const struct PwadviseRegion *region) {
  const uint64_t number = region->entered;
  return region->differences == 0 && region->compared < (uint64_t)executions &&
         (number <= 2 * (uint64_t)executions || (number & (number - 1)) == 0);
}

static int startCopy(void) {
  int ends[2];
  if (fetchMappings() && pipe2(ends, O_CLOEXEC) == 0) {
    copy = fork();
    channel = ends[copy == 0];
    closeFile(ends[copy != 0]);
    if (copy == 0) becomeCopy();
    if (copy < 0) closeFile(channel);
  }
  freeCopies();
  return isCopy;
}

/* While other threads are at work, no two processes would stay alike. */
static int isAlone(void) { return syscall(SYS_gettid) == getpid() && !isInParallel(); }

/* Fresh memory is mostly zero, which would hide a read of scratch space that a rewrite has not set.
 * This makes malloc fill it with the complement of the byte: very high numbers of any type. */
static void spoilFreshMemory(int isOn) {
  if (!isOnGpu()) mallopt(M_PERTURB, isOn ? 0x80 : 0);
}

int pw_check_begin(int number) {
  if (!records || isCopy || number > regionCount) return 0;
  __atomic_fetch_add(&records[number].entered, 1, __ATOMIC_RELAXED);
  if (!isAlone()) return 0;
  const int programsError = errno;
  settle();
  dismissCopy(); /* Of a region that was left by a jump. */
  current = number, launchesBefore = ownLaunches;
  const int isOriginal = isDue(&records[number]) && startCopy();
  spoilFreshMemory(copy > 0);
  errno = programsError;
  return isOriginal;
}

void pw_check_end(int number) {
  if (isCopy || number != current || !isAlone()) return;
  const int programsError = errno, hasLaunched = ownLaunches > launchesBefore;
  spoilFreshMemory(0);
  settle();
  records[number].fellBack += !hasLaunched;
  /* A guard also fails where the ranges that the loop was said to write are wrong. */
  if (copy > 0 && hasLaunched) compareAll(&records[number]);
  dismissCopy();
  bytesIn = bytesOut = 0; /* Those of the comparison. */
  current = 0;
  errno = programsError;
}
