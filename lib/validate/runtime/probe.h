/* The part that all probes share. Each is compiled by the compiler that builds the program. */
#pragma once

#define _GNU_SOURCE

#include "Counters.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

/* Outside the runner the program still works, and counts into memory that nobody reads. */
static struct PwadviseCounters unread;
static struct PwadviseCounters *counters = &unread;

/* Runs before the program's own constructors, which may hold rewritten loops. */
__attribute__((constructor(101))) static void mapCounters(void) {
  const char *path = getenv(PWADVISE_COUNTERS_VARIABLE);
  int file = path ? open(path, O_RDWR) : -1;
  if (file < 0) return;
  void *mapped = mmap(NULL, sizeof unread, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (mapped != MAP_FAILED) counters = mapped;
  close(file);
}

/* Of this process, where the counters are of all ranks. */
static uint64_t ownLaunches;

static void count(uint64_t *counter) {
  __atomic_fetch_add(counter, 1, __ATOMIC_RELAXED);
  __atomic_fetch_add(&ownLaunches, 1, __ATOMIC_RELAXED);
}

static void startDevice(void);

static uint64_t began;

static uint64_t nanosecondsNow(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

static void stopTiming(void) { counters->nanoseconds = nanosecondsNow() - began; }

/* Runs after the constructors that register the device's code. */
__attribute__((constructor)) static void startTiming(void) {
  if (!getenv(PWADVISE_PROFILE_VARIABLE)) return;
  startDevice();
  began = nanosecondsNow();
  atexit(stopTiming);
}
