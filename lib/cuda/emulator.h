// As much of CUDA as companions use, on one core of the host. A block's threads run one after
// another, from the last, and change places only at a barrier. "Device" memory is apart from the
// host's, and starts as NaNs.

#undef _FORTIFY_SOURCE // Its longjmp refuses to change stacks.
#include <array>
#include <complex>
#include <limits>
#include <math.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>
#include <vector>

#define __global__
#define __device__
#define __host__
#define __shared__ static
#define __launch_bounds__(...)

struct dim3 {
  unsigned x, y, z;
  dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
};
inline dim3 threadIdx, blockIdx, blockDim, gridDim;

enum cudaError_t { cudaSuccess, cudaErrorMemoryAllocation, cudaErrorInvalidConfiguration };
enum cudaMemcpyKind { cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost };

/// Are told of each launch and of each copy, if the program has them.
extern "C" __attribute__((weak)) void pw_emulator_launched();
extern "C" __attribute__((weak)) void pw_emulator_copied(size_t bytes, int isToHost);

namespace pw_emulator {

enum { WarpThreads = 32, MostThreads = 1024, StackBytes = 256 << 10 };

inline cudaError_t lastError;

/// A stack on which threads run, until one of them has to wait.
struct Fiber {
  jmp_buf place;
  unsigned thread;
  bool isBusy;
  const unsigned *awaited; ///< It goes on once this has changed from `seen`.
  unsigned seen;
};

struct Barrier {
  unsigned arrived, passes;
};

inline struct Block {
  void (*run)(void *);
  void *kernel;
  unsigned unstarted;
  Fiber fibers[MostThreads], *current;
  unsigned made;
  jmp_buf scheduler;
  Barrier whole, ofLanes[MostThreads];
  alignas(16) char posted[MostThreads][32];
} block;

inline void become(unsigned thread) {
  threadIdx = {thread % blockDim.x, thread / blockDim.x % blockDim.y,
               thread / blockDim.x / blockDim.y};
}

inline void yield() {
  if (!_setjmp(block.current->place)) _longjmp(block.scheduler, 1);
}

inline void work() {
  for (Fiber &own = *block.current;; yield()) {
    own.isBusy = true;
    while (block.unstarted > 0) become(own.thread = --block.unstarted), block.run(block.kernel);
    own.isBusy = false;
  }
}

__attribute__((noinline)) inline void resume(unsigned number) {
  block.current = &block.fibers[number];
  become(block.current->thread);
  if (_setjmp(block.scheduler)) return;
  if (number < block.made) _longjmp(block.current->place, 1);
  static ucontext_t start;
  getcontext(&start);
  start.uc_stack.ss_sp = malloc(start.uc_stack.ss_size = StackBytes);
  makecontext(&start, work, 0);
  block.made++;
  setcontext(&start);
}

inline void runBlock() {
  unsigned used = 0;
  for (block.unstarted = blockDim.x * blockDim.y * blockDim.z; block.unstarted > 0;) resume(used++);
  for (bool isBusy = true, moves = true; isBusy;) {
    if (!moves) fputs("some threads of a block wait for others in vain\n", stderr), abort();
    isBusy = moves = false;
    for (unsigned number = 0; number < used; number++) {
      const Fiber &fiber = block.fibers[number];
      if (fiber.isBusy && *fiber.awaited != fiber.seen) resume(number), moves = true;
      isBusy |= fiber.isBusy;
    }
  }
}

inline void wait(Barrier &barrier, unsigned threads) {
  if (++barrier.arrived == threads) return void(barrier = {0, barrier.passes + 1});
  block.current->awaited = &barrier.passes, block.current->seen = barrier.passes;
  yield();
}

inline unsigned self() { return block.current->thread; }

template <class... Parameters> auto launch(void (*kernel)(Parameters...), dim3 blocks, dim3 threads) {
  return [=](Parameters... arguments) {
    const unsigned size = threads.x * threads.y * threads.z;
    if (size - 1 >= MostThreads || !blocks.x || blocks.y - 1 >= 0xffff || blocks.z - 1 >= 0xffff)
      return void(lastError = cudaErrorInvalidConfiguration);
    auto call = [&] { kernel(arguments...); };
    block.kernel = &call, block.run = [](void *own) { (*(decltype(call) *)own)(); };
    gridDim = blocks, blockDim = threads;
    for (blockIdx.z = blocks.z; blockIdx.z-- > 0;)
      for (blockIdx.y = blocks.y; blockIdx.y-- > 0;)
        for (blockIdx.x = blocks.x; blockIdx.x-- > 0;) runBlock();
    if (pw_emulator_launched) pw_emulator_launched();
  };
}

/// Returns what `read` makes of the values of all threads, between two barriers.
template <class T, class Sync, class Read> auto exchange(T value, Sync sync, Read read) {
  static_assert(sizeof value <= sizeof *block.posted);
  memcpy(block.posted[self()], &value, sizeof value);
  sync();
  auto result = read([](unsigned thread) { return *(const T *)block.posted[thread]; });
  sync();
  return result;
}

} // namespace pw_emulator

inline void __syncthreads() {
  pw_emulator::wait(pw_emulator::block.whole, blockDim.x * blockDim.y * blockDim.z);
}

inline int __syncthreads_or(int value) {
  return pw_emulator::exchange(value, __syncthreads, [](auto of) {
    for (unsigned thread = 0; thread < blockDim.x * blockDim.y * blockDim.z; thread++)
      if (of(thread)) return 1;
    return 0;
  });
}

inline void __syncwarp(unsigned mask = ~0u) {
  using namespace pw_emulator;
  wait(block.ofLanes[self() / WarpThreads * WarpThreads + __builtin_ctz(mask)],
       __builtin_popcount(mask));
}

template <class T> T __shfl_xor_sync(unsigned mask, T value, int gap) {
  return pw_emulator::exchange(
      value, [=] { __syncwarp(mask); }, [=](auto of) { return of(pw_emulator::self() ^ gap); });
}

template <class T> T atomicAdd(T *place, T term) {
  T old;
  memcpy(&old, place, sizeof old);
  return term += old, memcpy(place, &term, sizeof old), old;
}
template <class T> T atomicCAS(T *place, T expected, T value) {
  T old;
  memcpy(&old, place, sizeof old);
  if (old == expected) memcpy(place, &value, sizeof old);
  return old;
}
inline bool __isLocal(const void *) { return false; }
inline int __popc(unsigned bits) { return __builtin_popcount(bits); }
inline int __popcll(unsigned long long bits) { return __builtin_popcountll(bits); }

inline cudaError_t cudaGetLastError() {
  const cudaError_t error = pw_emulator::lastError;
  return pw_emulator::lastError = cudaSuccess, error;
}
inline const char *cudaGetErrorString(cudaError_t error) {
  return error == cudaErrorMemoryAllocation ? "out of memory" : "invalid configuration argument";
}
template <class T> cudaError_t cudaMalloc(T **block, size_t bytes) {
  if (posix_memalign((void **)block, 256, bytes) != 0) return cudaErrorMemoryAllocation;
  return memset((void *)*block, 0xff, bytes), cudaSuccess;
}
inline cudaError_t cudaFree(void *block) { return free(block), cudaSuccess; }
inline cudaError_t cudaMemcpy(void *to, const void *from, size_t bytes, cudaMemcpyKind kind) {
  if (pw_emulator_copied) pw_emulator_copied(bytes, kind == cudaMemcpyDeviceToHost);
  return memcpy(to, from, bytes), cudaSuccess;
}
inline cudaError_t cudaHostRegister(void *, size_t, unsigned) { return cudaSuccess; }
inline cudaError_t cudaHostUnregister(void *) { return cudaSuccess; }
inline cudaError_t cudaDeviceSynchronize() { return cudaSuccess; }

namespace cuda::std {
using namespace ::std;
} // namespace cuda::std

namespace cub {

template <class T> struct Uninitialized {
  alignas(T) char bytes[sizeof(T)];
  T &Alias() { return *(T *)bytes; }
};

template <class T> struct WarpReduce {
  struct TempStorage {};
  explicit WarpReduce(TempStorage &) {}

  template <class Op> T Reduce(T value, Op op) {
    using namespace pw_emulator;
    return exchange(
        value, [] { __syncwarp(); },
        [&](auto of) {
          for (unsigned lane = 1; self() % WarpThreads == 0 && lane < WarpThreads; lane++)
            value = op(value, of(self() + lane));
          return value;
        });
  }
};

template <class T, int Threads> struct BlockScan {
  struct TempStorage {};
  explicit BlockScan(TempStorage &) {}

  template <class Op> void ExclusiveScan(T term, T &result, T first, Op op, T &total) {
    total = pw_emulator::exchange(term, __syncthreads, [&](auto of) {
      T sum = of(0);
      result = first;
      for (unsigned thread = 1; thread < Threads; sum = op(sum, of(thread++)))
        if (thread == pw_emulator::self()) result = op(first, sum);
      return sum;
    });
  }
};

} // namespace cub
