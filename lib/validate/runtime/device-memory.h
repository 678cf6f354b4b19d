/* The memory of Clang's host device, which its runtime takes from malloc, a block for each section
 * if LIBOMPTARGET_MEMORY_MANAGER_THRESHOLD is 0. A fresh block often holds what the last one did,
 * which would hide a missing copy. So it is filled with ones: -1 as an integer, and NaN as a real.
 *
 * A minimum or a maximum would pass over NaN. So a block for one number is filled with the byte
 * that the including file names as SCALAR_FILL: one check makes it very low, and the other very
 * high. */
#pragma once

#include "Findings.h"

#include <link.h>
#include <pthread.h>
#include <string.h>

struct Range {
  uintptr_t start, end;
};

static int holds(struct Range range, uintptr_t address) {
  return address - range.start < range.end - range.start;
}

/* Keeps a loop that runs past one block from reaching the next, or what malloc keeps between them.
 */
enum { Margin = 4096, MostBlocks = 1 << 12 };

static struct Range blocks[MostBlocks];
static int blockCount;
static int hasUnlistedMemory; /* The list was full. */
static pthread_mutex_t blockLock = PTHREAD_MUTEX_INITIALIZER;

static struct Range offloadRuntime;

/* From its first segment to its last. */
static struct Range rangeOf(const struct dl_phdr_info *object) {
  struct Range range = {0, 0};
  for (const ElfW(Phdr) *each = object->dlpi_phdr; each < object->dlpi_phdr + object->dlpi_phnum;
       each++) {
    if (each->p_type != PT_LOAD) continue;
    if (!range.end) range.start = object->dlpi_addr + each->p_vaddr;
    range.end = object->dlpi_addr + each->p_vaddr + each->p_memsz;
  }
  return range;
}

static int findRuntime(struct dl_phdr_info *object, size_t size, void *unused) {
  if (strstr(object->dlpi_name, "/libomptarget.so")) offloadRuntime = rangeOf(object);
  return 0;
}

__attribute__((constructor(102))) static void findRuntimes(void) {
  if (getenv(PWADVISE_HOST_DEVICE_VARIABLE)) dl_iterate_phdr(findRuntime, NULL);
}

void *__libc_malloc(size_t), __libc_free(void *);

void *malloc(size_t bytes) {
  const uintptr_t caller = (uintptr_t)__builtin_return_address(0);
  if (!holds(offloadRuntime, caller) || bytes + Margin < bytes) return __libc_malloc(bytes);
  char *block = __libc_malloc(bytes + Margin);
  if (!block) return NULL;
  memset(block, bytes <= sizeof(double) ? SCALAR_FILL : 0xff, bytes + Margin);
  pthread_mutex_lock(&blockLock);
  if (blockCount < MostBlocks)
    blocks[blockCount++] = (struct Range){(uintptr_t)block, (uintptr_t)block + bytes};
  else
    hasUnlistedMemory = 1;
  pthread_mutex_unlock(&blockLock);
  return block;
}

void free(void *block) {
  if (holds(offloadRuntime, (uintptr_t)__builtin_return_address(0))) {
    pthread_mutex_lock(&blockLock);
    for (int at = blockCount; at-- > 0;)
      if (blocks[at].start == (uintptr_t)block) blocks[at] = blocks[--blockCount];
    pthread_mutex_unlock(&blockLock);
  }
  __libc_free(block);
}
