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

} // namespace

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
