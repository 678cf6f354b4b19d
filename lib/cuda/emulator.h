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
#include <utility>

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
enum cudaDeviceAttr { cudaDevAttrMultiProcessorCount };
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
  void *posted[MostThreads];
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

template <class... Parameters>
auto launch(void (*kernel)(Parameters...), dim3 blocks, dim3 threads) {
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

inline unsigned blockThreads() { return blockDim.x * blockDim.y * blockDim.z; }

/// Waits for some threads. The last to come has `change` work on the values of them all.
template <class T, class Change>
T meet(T value, Barrier &barrier, unsigned threads, Change change) {
  block.posted[self()] = &value;
  if (barrier.arrived + 1 == threads)
    change([](unsigned thread) -> T & { return *(T *)block.posted[thread]; });
  return wait(barrier, threads), value;
}

/// The same for neighbours in a warp, which `change` numbers from 0.
template <class T, class Change> T meetLanes(T value, unsigned mask, Change change) {
  const unsigned first = self() / WarpThreads * WarpThreads + __builtin_ctz(mask);
  return meet(value, block.ofLanes[first], __builtin_popcount(mask),
              [&](auto of) { change([&](unsigned lane) -> T & { return of(first + lane); }); });
}

} // namespace pw_emulator

inline void __syncthreads() { wait(pw_emulator::block.whole, pw_emulator::blockThreads()); }

inline int __syncthreads_or(int value) {
  using namespace pw_emulator;
  return meet(value, block.whole, blockThreads(), [](auto of) {
    int any = 0;
    for (unsigned thread = 0; thread < blockThreads(); thread++) any |= of(thread) != 0;
    for (unsigned thread = 0; thread < blockThreads(); thread++) of(thread) = any;
  });
}

inline void __syncwarp(unsigned mask = ~0u) {
  pw_emulator::meetLanes(0, mask, [](auto) {});
}

template <class T> T __shfl_xor_sync(unsigned mask, T value, int gap) {
  return pw_emulator::meetLanes(value, mask, [=](auto of) {
    for (int lane = 0; lane < __builtin_popcount(mask); lane++)
      if (lane & gap) std::swap(of(lane), of(lane ^ gap));
  });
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
inline cudaError_t cudaGetDevice(int *device) { return *device = 0, cudaSuccess; }
inline cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr, int) {
  return *value = 1, cudaSuccess;
}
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
    return pw_emulator::meetLanes(value, ~0u, [&](auto of) {
      for (unsigned lane = 1; lane < pw_emulator::WarpThreads; lane++) of(0) = op(of(0), of(lane));
    });
  }
};

template <class T, int Threads> struct BlockScan {
  struct TempStorage {};
  explicit BlockScan(TempStorage &) {}

  template <class Op> void ExclusiveScan(T term, T &result, T first, Op op, T &total) {
    static T sum;
    result = meet(term, pw_emulator::block.whole, Threads, [&](auto of) {
      sum = std::exchange(of(0), first);
      for (unsigned thread = 1; thread < Threads; thread++)
        sum = op(sum, std::exchange(of(thread), op(first, sum)));
    });
    total = sum;
  }
};

} // namespace cub
