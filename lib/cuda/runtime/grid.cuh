// Provides: pw::Grid

namespace pw {

/* One thread's share of the values first, first + step, ..., of which there are `count`. It
   strides by the number of threads, so a grid of any size does all of them. */
struct Turns {
  long value, move, left, stride;

  __device__ Turns(long first, long count, long step, long own, long threads)
      : value(first + own * step), move(threads * step), left(count - own), stride(threads) {}
  __device__ Turns begin() const { return *this; }
  __device__ Turns end() const { return *this; }
  __device__ bool operator!=(const Turns &) const { return left > 0; }
  __device__ void operator++() { value += move, left -= stride; }
  __device__ long operator*() const { return value; }
};

/* pw::x shares them among the grid's threads, pw::block_x among its blocks, and pw::thread_x among
   the threads of one block. */
#define PW_AXIS(x)                                                                                 \
  __device__ inline Turns x(long first, long count, long step = 1) {                               \
    return {first, count, step, (long)blockIdx.x * blockDim.x + threadIdx.x,                       \
            (long)gridDim.x * blockDim.x};                                                         \
  }                                                                                                \
  __device__ inline Turns block_##x(long first, long count, long step = 1) {                       \
    return {first, count, step, blockIdx.x, gridDim.x};                                            \
  }                                                                                                \
  __device__ inline Turns thread_##x(long first, long count) {                                     \
    return {first, count, 1, threadIdx.x, blockDim.x};                                             \
  }
PW_AXIS(x) PW_AXIS(y) PW_AXIS(z)

__host__ __device__ inline long parts(long count, long size) { return (count + size - 1) / size; }

__device__ inline long at_most(long limit, long value) { return value < limit ? value : limit; }
template <class... Counts> __device__ long box(Counts... counts) {
  return ((long(counts) > 0 ? long(counts) : 0) * ...);
}

struct Grid {
  dim3 blocks, threads;
};

inline Grid blocks(dim3 threads, long x, long y = 1, long z = 1) {
  return {dim3(std::clamp(x, 1L, 0x7fffffffL), std::clamp(y, 1L, 0xffffL), std::clamp(z, 1L, 0xffffL)),
          threads};
}

/* A thread for each point. A block is no wider than it need be. */
inline Grid points(int threads, long x) { return blocks(threads, parts(x, threads)); }
inline Grid points(int threads, long x, long y, long z = 1) {
  int wide = threads;
  while (wide > 1 && wide / 2 >= x) wide /= 2;
  return blocks(dim3(wide, threads / wide), parts(x, wide), parts(y, threads / wide), z);
}

/* No more blocks than a large GPU runs at once, where each has work to do at its end. */
enum { FewThreads = 132 * 2048, FewBlocks = 132 * 32 };
inline Grid few(Grid grid) {
  unsigned room = std::min<unsigned>(FewThreads / (grid.threads.x * grid.threads.y), FewBlocks);
  for (unsigned *count : {&grid.blocks.x, &grid.blocks.y, &grid.blocks.z})
    room /= *count = std::min(*count, room);
  return grid;
}

} // namespace pw
