#include "frontend/Library.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace pwadvise::frontend {
namespace {

using Effect = LibraryRole::Effect;

// Each of these three also comes with the suffixes f and l.
constexpr llvm::StringLiteral ExactMath =
    "fabs fmin fmax floor ceil trunc round rint nearbyint copysign isnan isinf isinf_sign isfinite "
    "signbit inf huge_val";
constexpr llvm::StringLiteral FallibleMath =
    "sqrt cbrt pow hypot exp exp2 expm1 log log2 log10 log1p logb ilogb sin cos tan asin acos atan "
    "atan2 sinh cosh tanh asinh acosh atanh erf erfc tgamma fmod remainder fdim fma ldexp scalbn "
    "lround llround lrint llrint nextafter";
constexpr llvm::StringLiteral HostMath =
    "cabs carg creal cimag conj cexp clog cpow csqrt csin ccos j0 j1 jn y0 y1 yn exp10 fpclassify "
    "isnormal isgreater isgreaterequal isless islessequal isunordered";

constexpr llvm::StringLiteral IntegerMath = "abs labs llabs min max expect popcount popcountl "
                                            "popcountll";
constexpr llvm::StringLiteral InputOutput =
    "printf fprintf vprintf vfprintf puts fputs putchar putc fputc fwrite fflush perror scanf "
    "fscanf getchar getc fgetc fgets fread fopen fclose fseek open close read write";
constexpr llvm::StringLiteral HiddenState =
    "rand srand random srandom drand48 lrand48 mrand48 srand48 strtok time clock gettimeofday "
    "clock_gettime omp_get_wtime lgamma lgammaf";
constexpr llvm::StringLiteral Exits = "exit _Exit quick_exit abort __assert_fail trap";
constexpr llvm::StringLiteral JumpsBack = "setjmp _setjmp sigsetjmp __sigsetjmp";
constexpr llvm::StringLiteral ReportThroughErrno =
    "fopen fclose fread fwrite fseek open close read write mmap stat mkdir malloc calloc realloc "
    "aligned_alloc gettimeofday clock_gettime";

/// These keep their state, or their result, in one place for all threads.
constexpr llvm::StringLiteral NotReentrant =
    "rand srand random srandom drand48 lrand48 mrand48 srand48 strtok localtime gmtime asctime "
    "ctime strerror setenv putenv tmpnam ecvt fcvt getopt";

bool listed(llvm::StringRef name, llvm::StringRef list) {
  return llvm::is_contained(llvm::split(list, ' '), name);
}

bool listedInAnyPrecision(llvm::StringRef name, llvm::StringRef list) {
  bool hasSuffix = name.ends_with("f") || name.ends_with("l");
  return listed(name, list) || (hasSuffix && listed(name.drop_back(), list));
}

std::vector<unsigned> sizeArgumentsOf(llvm::StringRef name) {
  if (name == "malloc" || name == "alloca" || name == "valloc") return {0};
  if (name == "calloc") return {0, 1};
  if (name == "aligned_alloc" || name == "memalign") return {1};
  if (name == "posix_memalign") return {2};
  return {};
}

LibraryRole::Runtime runtimeRoleOf(llvm::StringRef name) {
  using enum LibraryRole::Runtime;
  if (listed(name, "acc_is_present acc_deviceptr omp_target_is_present omp_get_mapped_ptr"))
    return FindsData;
  if (name.consume_front("acc_")) {
    if (name.starts_with("wait")) return Waits;
    if (name == "on_device") return AsksPlace;
    bool onlyAsks = name.starts_with("get_") || name.starts_with("set_") ||
                    name.starts_with("async_") || listed(name, "init shutdown");
    return onlyAsks ? Harmless : MovesData;
  }
  if (!name.consume_front("omp_")) return None;
  if (name == "get_thread_num") return ThreadNumber;
  if (name == "get_num_threads") return ThreadCount;
  if (name == "get_team_num") return TeamNumber;
  if (name == "get_num_teams") return TeamCount;
  if (listed(name, "in_parallel get_level get_active_level get_ancestor_thread_num get_team_size "
                   "get_place_num is_initial_device get_device_num"))
    return AsksPlace;
  if (name == "set_num_threads") return SetsThreadCount;
  if (listed(name, "set_lock set_nest_lock test_lock test_nest_lock")) return Locks;
  if (listed(name, "unset_lock unset_nest_lock")) return Unlocks;
  return name.starts_with("target_") ? MovesData : Harmless;
}

/// MPI's datatypes reach the model as their sizes.
std::vector<LibraryRole::Buffer> buffersOf(llvm::StringRef name) {
  if (listed(name, "memcpy memmove")) return {{1, {2}}, {0, {2}, true, false, true}};
  if (name == "memset") return {{0, {2}, true, false, true}};
  if (listed(name, "fwrite fread")) return {{0, {1, 2}, name == "fread"}};
  if (listed(name, "write read")) return {{1, {2}, name == "read"}};
  if (!name.consume_front("MPI_")) return {};
  if (listed(name, "Send Ssend Bsend Rsend")) return {{0, {1, 2}}};
  if (listed(name, "Isend Issend Ibsend Irsend")) return {{0, {1, 2}}};
  if (listed(name, "Recv Bcast Sendrecv_replace")) return {{0, {1, 2}, true}};
  if (listed(name, "Irecv Ibcast")) return {{0, {1, 2}, true, true}};
  if (name == "Sendrecv") return {{0, {1, 2}}, {5, {6, 7}, true}};
  if (listed(name, "Allreduce Iallreduce Scan"))
    return {{0, {2, 3}}, {1, {2, 3}, true, name == "Iallreduce"}};
  return {};
}

} // namespace

std::optional<int64_t> bytesOfMpiType(llvm::StringRef name) {
  if (!name.consume_front("MPI_")) return std::nullopt;
  if (listed(name, "CHAR SIGNED_CHAR UNSIGNED_CHAR BYTE INT8_T UINT8_T")) return 1;
  if (listed(name, "SHORT UNSIGNED_SHORT INT16_T UINT16_T")) return 2;
  if (listed(name, "INT UNSIGNED FLOAT INT32_T UINT32_T")) return 4;
  if (listed(name, "DOUBLE LONG UNSIGNED_LONG LONG_LONG LONG_LONG_INT UNSIGNED_LONG_LONG INT64_T "
                   "UINT64_T C_FLOAT_COMPLEX"))
    return 8;
  return listed(name, "C_DOUBLE_COMPLEX") ? std::optional(16) : std::nullopt;
}

bool isCudaMathName(llvm::StringRef name) {
  return listedInAnyPrecision(
      name, "min max umin umax llmin llmax norm rnorm norm3d norm4d rhypot rsqrt rcbrt powi "
            "sinpi cospi erfinv erfcinv erfcx normcdf normcdfinv fdivide");
}

LibraryRole roleOfLibraryFunction(llvm::StringRef name) {
  name.consume_front("__builtin_");
  LibraryRole role;
  bool exact = listedInAnyPrecision(name, ExactMath) || listed(name, IntegerMath);
  bool fallible = listedInAnyPrecision(name, FallibleMath);
  role.sizeArguments = sizeArgumentsOf(name);
  role.buffers = buffersOf(name);
  role.runtime = runtimeRoleOf(name);
  role.isReentrant = !listed(name, NotReentrant);
  role.outlivesCall =
      (name.starts_with("MPI_I") && role.buffers.empty() && !name.starts_with("MPI_In") &&
       name != "MPI_Iprobe") ||
      (name.starts_with("MPI_") && (name.ends_with("_init") || name.starts_with("MPI_Win_")));

  if (exact || fallible || listedInAnyPrecision(name, HostMath)) {
    role.effect = Effect::None;
    role.maySetErrno = !exact;
    role.runsOnDevices = exact || fallible;
  } else if (!role.sizeArguments.empty()) {
    role.effect = name == "posix_memalign" ? Effect::AllocatesInto : Effect::Allocates;
  } else if (listed(name, InputOutput)) {
    role.effect = Effect::InputOutput;
  } else if (listed(name, HiddenState)) {
    role.effect = Effect::HiddenState;
  } else if (listed(name, Exits)) {
    role.effect = Effect::Exits;
  } else if (listed(name, "free realloc")) {
    role.effect = Effect::Releases;
  } else if (listed(name, "MPI_Wait MPI_Waitall")) {
    role.effect = Effect::Waits;
  } else if (listed(name, JumpsBack)) {
    role.effect = Effect::JumpsBack;
  } else if (listed(name, "atexit at_quick_exit on_exit signal sigaction")) {
    role.effect = Effect::CallsBackAtExit;
  } else if (listed(name, "pthread_create thrd_create thread jthread async")) {
    role.effect = Effect::StartsThread;
  }

  if (listedInAnyPrecision(name, "fmin min")) role.computes = Operator::Min;
  if (listedInAnyPrecision(name, "fmax max")) role.computes = Operator::Max;
  if (listedInAnyPrecision(name, "fma")) role.computes = Operator::Add;
  role.reportsThroughErrno = listed(name, ReportThroughErrno);
  role.readsErrno = listed(name, "perror fetestexcept");
  return role;
}

} // namespace pwadvise::frontend
