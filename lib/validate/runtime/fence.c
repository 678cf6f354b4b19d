/* Clang's host device shares the program's address space, so a pointer that was never mapped, or a
 * subscript beyond a section, works there and fails only on a GPU. This ends the program at the
 * first such access, and leaves a file named fence.* that describes it. The compiler calls it for
 * every load and store, under -fsanitize-coverage=trace-loads,trace-stores. */
#include "probe-omp-target.c"

#define SCALAR_FILL 0x7f
#include "device-memory.h"

#include <limits.h>

enum { MostRanges = 512 };

/* Besides its blocks, a kernel may use its threads' stacks and the libraries' data, among which is
 * the device's own image. */
static struct Range stacks[MostRanges], libraries[MostRanges];
static int stackCount, libraryCount;
static struct Range program;
static __thread struct Range ownStack;

static struct {
  int isRunning;
  unsigned number;
  const struct Location *location;
  const struct Maps *maps;
  struct Range hostFrames; /* The part of the launching thread's stack that is the program's. */
} launch;
static pthread_mutex_t launchLock = PTHREAD_MUTEX_INITIALIZER;

static void findOwnStack(void) {
  pthread_attr_t attributes;
  void *start = NULL;
  size_t bytes = 0;
  if (ownStack.end || pthread_getattr_np(pthread_self(), &attributes) != 0) return;
  pthread_attr_getstack(&attributes, &start, &bytes);
  pthread_attr_destroy(&attributes);
  ownStack = (struct Range){(uintptr_t)start, (uintptr_t)start + bytes};
  pthread_mutex_lock(&blockLock);
  if (stackCount < MostRanges)
    stacks[stackCount++] = ownStack;
  else
    hasUnlistedMemory = 1;
  pthread_mutex_unlock(&blockLock);
}

static int listObject(struct dl_phdr_info *object, size_t size, void *unused) {
  if (!program.end || rangeOf(object).start == program.start)
    program = rangeOf(object);
  else if (libraryCount < MostRanges)
    libraries[libraryCount++] = rangeOf(object);
  return 0;
}

static const struct Range *findIn(const struct Range *ranges, int count, uintptr_t address) {
  while (count-- > 0)
    if (holds(ranges[count], address)) return &ranges[count];
  return NULL;
}

static uintptr_t distance(struct Range range, uintptr_t address) {
  return address < range.start ? range.start - address
         : address < range.end ? 0
                               : address - range.end + 1;
}

/* The block on the device that holds the argument, if it has one. */
static const struct Range *blockOf(uint32_t argument) {
  void *device = omp_get_mapped_ptr(launch.maps->starts[argument], omp_get_default_device());
  return findIn(blocks, blockCount, (uintptr_t)device);
}

/* Writes the access, its side, a name and the location, a line each, for the argument that is
 * nearest to the address. */
static void report(uintptr_t address, const char *access) {
  static pthread_mutex_t once = PTHREAD_MUTEX_INITIALIZER;
  pthread_mutex_lock(&once);
  const char *side = "host", *name = "";
  uintptr_t least = UINTPTR_MAX;
  for (uint32_t at = 0; at < launch.maps->count; at++) {
    if (launch.maps->kinds[at] & MapLiteral) continue;
    const struct Range *block = blockOf(at);
    const uintptr_t start = (uintptr_t)launch.maps->bases[at];
    const uintptr_t gap = block ? distance(*block, address) : address - start;
    if (gap >= least || (block && gap > Margin)) continue;
    least = gap;
    side = !block ? "host" : address < block->start ? "before" : "after";
    name = launch.maps->names ? launch.maps->names[at] : "";
  }
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/fence.XXXXXX", getenv(PWADVISE_FINDINGS_VARIABLE));
  dprintf(mkostemp(path, 0), "%s\n%s\n%s\n%s\n", access, side, name, launch.location->text);
  _exit(1);
}

enum { Remembered = 4 };
static __thread struct {
  unsigned launch, next;
  struct Range ranges[Remembered];
} allowed;

__attribute__((noinline)) static void look(uintptr_t address, const char *access) {
  findOwnStack();
  if (allowed.launch != launch.number) memset(&allowed, 0, sizeof allowed);
  allowed.launch = launch.number;
  const struct Range *found = findIn(blocks, blockCount, address);
  if (!found) found = findIn(stacks, stackCount, address);
  if (!found) found = findIn(libraries, libraryCount, address);
  if (holds(launch.hostFrames, address) || (!found && !hasUnlistedMemory)) report(address, access);
  if (!found) return;
  struct Range range = *found;
  if (range.end == launch.hostFrames.end) range.end = launch.hostFrames.start;
  allowed.ranges[allowed.next++ % Remembered] = range;
}

static inline void pass(uintptr_t address, uintptr_t caller, const char *access) {
  if (!launch.isRunning || holds(program, caller)) return;
  for (int at = 0; at < Remembered && allowed.launch == launch.number; at++)
    if (holds(allowed.ranges[at], address)) return;
  look(address, access);
}

#define WATCH(kind, bytes, access)                                                                 \
  void __sanitizer_cov_##kind##bytes(const void *address) {                                        \
    const uintptr_t caller = (uintptr_t)__builtin_return_address(0);                               \
    pass((uintptr_t)address, caller, access);                                                      \
    if (bytes > sizeof(int)) pass((uintptr_t)address + bytes - 1, caller, access);                 \
  }
#define WATCH_BOTH(bytes) WATCH(load, bytes, "reads") WATCH(store, bytes, "writes")

WATCH_BOTH(1)
WATCH_BOTH(2)
WATCH_BOTH(4)
WATCH_BOTH(8)
WATCH_BOTH(16)

/* For fence-calls.h. The statement may call a function that has another. */
static pthread_mutex_t atomicLock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
int pw_fence_lock(void) { return pthread_mutex_lock(&atomicLock), 1; }
int pw_fence_unlock(void) { return pthread_mutex_unlock(&atomicLock), 0; }

/* Kernels take turns, so that there is one launch to blame. */
static void beforeKernel(const struct Location *location, const struct Maps *maps) {
  pthread_mutex_lock(&launchLock);
  findOwnStack();
  omp_get_mapped_ptr(&launch, omp_get_default_device()); /* Loads the image. */
  libraryCount = 0;
  dl_iterate_phdr(listObject, NULL);
  launch.number++, launch.location = location, launch.maps = maps;
  launch.hostFrames = (struct Range){(uintptr_t)__builtin_frame_address(0), ownStack.end};
  launch.isRunning = getenv(PWADVISE_FINDINGS_VARIABLE) != NULL;
}

static void afterKernel(const struct Maps *maps) {
  launch.isRunning = 0;
  pthread_mutex_unlock(&launchLock);
}
