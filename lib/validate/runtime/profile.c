/* Times kernels and copies on the GPU itself, whichever runtime launches them. NVIDIA's driver
 * loads this library because CUDA_INJECTION64_PATH names it, and it loads NVIDIA's profiler, CUPTI.
 * At exit it writes "COUNT NANOSECONDS NAME" for each kernel, and the same without a name for the
 * copies. Without CUPTI it writes nothing. */
#include "Counters.h"

#include <dlfcn.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CopyKind = 1, KernelKind = 10, ForcedFlush = 1, BufferBytes = 4 << 20, MostNames = 4096 };

/* What every version of CUPTI's records for a kernel has in common. One for a copy has the same
 * fields up to `end`. */
struct Record {
  uint32_t kind;
  char configuration[12];
  uint64_t start, end;
  char launch[72];
  const char *name;
};

static struct Total {
  char *name;
  uint64_t count, nanoseconds;
} totals[MostNames];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static int (*nextRecord)(uint8_t *buffer, size_t bytes, struct Record **record);
static int (*flushAll)(uint32_t flags);

/* The last entry takes the kernels for which there is no room. */
static struct Total *totalFor(const char *name) {
  struct Total *total = totals;
  while (total < totals + MostNames - 1 && total->name && strcmp(total->name, name) != 0) total++;
  if (!total->name) total->name = strdup(name);
  return total;
}

static void lendBuffer(uint8_t **buffer, size_t *bytes, size_t *mostRecords) {
  *buffer = malloc(BufferBytes);
  *bytes = *buffer ? BufferBytes : 0;
  *mostRecords = 0;
}

static void readBuffer(void *context, uint32_t stream, uint8_t *buffer, size_t size, size_t used) {
  (void)context, (void)stream, (void)size;
  pthread_mutex_lock(&lock);
  for (struct Record *record = NULL; nextRecord(buffer, used, &record) == 0;) {
    if (record->kind != KernelKind && record->kind != CopyKind) continue;
    struct Total *total = totalFor(record->kind == KernelKind ? record->name : "");
    total->count++;
    total->nanoseconds += record->end - record->start;
  }
  pthread_mutex_unlock(&lock);
  free(buffer);
}

static void writeTotals(void) {
  flushAll(ForcedFlush);
  const char *path = getenv(PWADVISE_PROFILE_VARIABLE);
  FILE *file = path ? fopen(path, "a") : NULL;
  if (!file) return;
  for (const struct Total *total = totals; total < totals + MostNames && total->name; total++)
    fprintf(file, "%" PRIu64 " %" PRIu64 "%s%s\n", total->count, total->nanoseconds,
            *total->name ? " " : "", total->name);
  fclose(file);
}

static void *openCupti(void) {
  static const char *const names[] = {"libcupti.so", "libcupti.so.13", "libcupti.so.12",
                                      "/usr/local/cuda/lib64/libcupti.so",
                                      "/usr/local/cuda/extras/CUPTI/lib64/libcupti.so"};
  void *library = NULL;
  for (size_t at = 0; !library && at < sizeof names / sizeof *names; at++)
    library = dlopen(names[at], RTLD_NOW);
  return library;
}

int InitializeInjection(void) {
  void *cupti = openCupti();
  if (!cupti) return 1;
  int (*enable)(int kind) = dlsym(cupti, "cuptiActivityEnable");
  int (*useBuffers)(__typeof__(&lendBuffer), __typeof__(&readBuffer)) =
      dlsym(cupti, "cuptiActivityRegisterCallbacks");
  nextRecord = dlsym(cupti, "cuptiActivityGetNextRecord");
  flushAll = dlsym(cupti, "cuptiActivityFlushAll");
  if (enable && useBuffers && nextRecord && flushAll && useBuffers(lendBuffer, readBuffer) == 0 &&
      enable(KernelKind) == 0 && enable(CopyKind) == 0)
    atexit(writeTotals);
  return 1;
}
