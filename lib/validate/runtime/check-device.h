/* What a checking build knows of the device: which of the host's memory has a copy there. Each
 * programming model defines the three functions that are only declared here. */
#pragma once

#include <pthread.h>
#include <string.h>

/* Null if the byte has no copy in another memory. */
static char *deviceAddressOf(const char *host);
static void readDevice(char *into, const char *device, size_t bytes);
static int isInParallel(void);

static uint64_t bytesIn, bytesOut;

static struct Mapping {
  char *host, *device, *copy;
  size_t bytes;
} *mappings;
static size_t mappingCount;
static pthread_mutex_t mappingLock = PTHREAD_MUTEX_INITIALIZER;

/* Null unless all of the range has one copy. */
static char *deviceRangeOf(const char *host, size_t bytes) {
  char *device = bytes > 0 ? deviceAddressOf(host) : NULL;
  return device && deviceAddressOf(host + bytes - 1) == device + bytes - 1 ? device : NULL;
}

static void dropEndedMappings(void) {
  for (size_t at = mappingCount; at-- > 0;)
    if (!(mappings[at].device = deviceRangeOf(mappings[at].host, mappings[at].bytes)))
      mappings[at] = mappings[--mappingCount];
}

/* Is told of every range that a directive has named. */
static void noteMapping(char *host, size_t bytes) {
  char *device = deviceRangeOf(host, bytes);
  if (!device) return;
  pthread_mutex_lock(&mappingLock);
  int isKnown = 0;
  for (struct Mapping *each = mappings; each < mappings + mappingCount; each++)
    isKnown |= each->host <= host && host + bytes <= each->host + each->bytes &&
               device - each->device == host - each->host && deviceRangeOf(each->host, each->bytes);
  if (!isKnown) {
    dropEndedMappings();
    mappings = realloc(mappings, (mappingCount + 1) * sizeof *mappings);
    if (!mappings) abort();
    mappings[mappingCount++] = (struct Mapping){host, device, NULL, bytes};
  }
  pthread_mutex_unlock(&mappingLock);
}

/* Gives each mapping a copy of what the device holds. Fails for lack of memory. */
static int fetchMappings(void) {
  dropEndedMappings();
  for (struct Mapping *each = mappings; each < mappings + mappingCount; each++) {
    if (!(each->copy = malloc(each->bytes))) return 0;
    readDevice(each->copy, each->device, each->bytes);
  }
  return 1;
}

static void freeCopies(void) {
  for (struct Mapping *each = mappings; each < mappings + mappingCount; each++)
    free(each->copy), each->copy = NULL;
}

/* Whether the runtime has redirected a pointer, in the device's copy of a struct. */
static int isAttached(uintptr_t onHost, uintptr_t onDevice) {
  if (onHost == 0 || onHost >> 48) return 0;
  for (struct Mapping *each = mappings; each < mappings + mappingCount; each++)
    if (onDevice - onHost == (uintptr_t)each->device - (uintptr_t)each->host) return 1;
  return 0;
}

/* Puts the copies in place of the host's data. It writes only what differs, since the host's may be
 * constant. */
static void adoptCopies(void) {
  for (struct Mapping *each = mappings; each < mappings + mappingCount; each++)
    for (size_t at = 0, size; at < each->bytes; at += size) {
      uintptr_t old = 0, new = 0;
      size = sizeof old - (uintptr_t)(each->host + at) % sizeof old;
      if (size > each->bytes - at) size = each->bytes - at;
      memcpy(&old, each->host + at, size), memcpy(&new, each->copy + at, size);
      if (old != new && !isAttached(old, new)) memcpy(each->host + at, &new, size);
    }
}

/* What a range holds: the device's values where it has any, and else the host's. */
static void readCurrent(char *into, char *host, size_t bytes) {
  memcpy(into, host, bytes);
  noteMapping(host, bytes);
  dropEndedMappings();
  for (struct Mapping *each = mappings; each < mappings + mappingCount; each++) {
    char *from = each->host > host ? each->host : host;
    char *end = each->host + each->bytes < host + bytes ? each->host + each->bytes : host + bytes;
    if (from < end)
      readDevice(into + (from - host), each->device + (from - each->host), end - from);
  }
}
