/* Preloaded into both programs, to tell output that depends on the clock from results.
 *
 * Running the original twice is not enough: a coarse timer prints "0.00 s" both times. So when
 * PWADVISE_CLOCK holds "ORIGIN STEP", in seconds, every clock is simulated: it starts at ORIGIN
 * and moves on by a little over STEP each time that it is read. Durations then differ from the
 * real ones, yet are the same for any ORIGIN. Without the variable the clocks are the real ones.
 */
#define _GNU_SOURCE

#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/times.h>
#include <time.h>
#include <unistd.h>

/* The C library's own version of a function that is defined here. */
#define REAL(name)                                                                                 \
  ({                                                                                               \
    static __thread __typeof__(name) *real;                                                        \
    if (!real) real = (__typeof__(name) *)dlsym(RTLD_NEXT, #name);                                 \
    real;                                                                                          \
  })

enum { Million = 1000000 };

static int64_t origin, step; /* In microseconds. The step is zero if the clocks are real. */
static __thread int64_t elapsed, readings;

__attribute__((constructor)) static void readSetting(void) {
  char *setting = getenv("PWADVISE_CLOCK");
  if (!setting) return;
  origin = strtoll(setting, &setting, 10) * Million;
  step = strtoll(setting, NULL, 10) * Million;
}

/* MPI's libraries keep the real clock. They read it as often as they poll, which would make the
 * program's durations differ from run to run, and their time-outs would all expire at once. */
static int isMessagePassing(void *code) {
  static const char *const prefixes[] = {
      "libmpi",  "libopen-", "libpmi",    "libevent", "mca_",     "libmca_",    "libucp.",
      "libucs.", "libuct",   "libfabric", "libpsm",   "libslurm", "libibverbs", "libprrte"};
  static __thread void *lastCode;
  static __thread int answer;
  if (code == lastCode) return answer;
  lastCode = code;
  answer = 0;
  Dl_info library;
  const char *slash = dladdr(code, &library) ? strrchr(library.dli_fname, '/') : NULL;
  for (size_t at = 0; slash && strstr(slash, ".so") && at < sizeof prefixes / sizeof *prefixes;
       at++)
    answer |= strncmp(slash + 1, prefixes[at], strlen(prefixes[at])) == 0;
  return answer;
}

/* Whether the caller of the function that this stands in gets the real clock. */
#define IS_REAL() (!step || isMessagePassing(__builtin_return_address(0)))

/* The steps are uneven, so that fractions of a second and ratios of durations change too. */
static int64_t advance(void) { return elapsed += step + 137913 * (++readings % 7 + 1); }

/* Processor time starts near zero: programs print it as it is, or keep it in an int or a float.
 * ORIGIN moves it by a few microseconds, too little for a duration but enough to change a seed. */
static int64_t processorTime(void) { return origin / Million % 7 + advance(); }

static struct timeval toTimeval(int64_t microseconds) {
  return (struct timeval){microseconds / Million, microseconds % Million};
}

int clock_gettime(clockid_t clock, struct timespec *now) {
  if (IS_REAL()) return REAL(clock_gettime)(clock, now);
  int processor = clock == CLOCK_PROCESS_CPUTIME_ID || clock == CLOCK_THREAD_CPUTIME_ID;
  struct timeval simulated = toTimeval(processor ? processorTime() : origin + advance());
  TIMEVAL_TO_TIMESPEC(&simulated, now);
  return 0;
}

int timespec_get(struct timespec *now, int base) {
  if (!step) return REAL(timespec_get)(now, base);
  clock_gettime(CLOCK_REALTIME, now);
  return base;
}

int gettimeofday(struct timeval *now, void *zone) {
  int result = REAL(gettimeofday)(now, zone);
  if (!IS_REAL() && result == 0) *now = toTimeval(origin + advance());
  return result;
}

time_t time(time_t *now) {
  if (IS_REAL()) return REAL(time)(now);
  time_t simulated = (origin + advance()) / Million;
  if (now) *now = simulated;
  return simulated;
}

double MPI_Wtime(void) { return step ? (double)advance() / Million : REAL(MPI_Wtime)(); }

clock_t clock(void) { return step ? processorTime() : REAL(clock)(); }

clock_t times(struct tms *used) {
  clock_t result = REAL(times)(used);
  if (!step) return result;
  clock_t ticks = advance() * sysconf(_SC_CLK_TCK) / Million;
  used->tms_utime = used->tms_stime = ticks;
  return ticks;
}

int getrusage(__rusage_who_t who, struct rusage *used) {
  int result = REAL(getrusage)(who, used);
  if (step && result == 0) used->ru_utime = used->ru_stime = toTimeval(advance());
  return result;
}

/* After srand(time(NULL)) no two runs could be compared, so that seed is replaced by a constant. */
static long steady(long seed) {
  time_t now = step ? (origin + elapsed) / Million : REAL(time)(NULL);
  return seed == now || seed == now - 1 ? 1 : seed;
}

void srand(unsigned seed) { REAL(srand)((unsigned)steady(seed)); }
void srandom(unsigned seed) { REAL(srandom)((unsigned)steady(seed)); }
void srand48(long seed) { REAL(srand48)(steady(seed)); }
