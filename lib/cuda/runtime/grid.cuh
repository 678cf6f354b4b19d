// Provides: pw::Grid

namespace pw {

/* One thread's share of the values first, first + step, ..., of which there are `count`. Unless it
   Strides, there must be as many threads. */
template <bool Strides = true> struct Turns {
  long value, move, left, stride;

  __device__ Turns(long first, long count, long step, long own, long threads)
      : value(first + own * step), move(threads * step), left(count - own), stride(threads) {}
  __device__ Turns begin() const { return *this; }
  __device__ Turns end() const { return *this; }
  __device__ bool operator!=(const Turns &) const { return left > 0; }
  __device__ void operator++() { value += move, left = Strides ? left - stride : 0; }
  __device__ long operator*() const { return value; }
};

/* These give each thread one value. Along x, warps begin at multiples of 32, as memory does. */
__device__ inline Turns<false> x(long first, long count, long step = 1) {
  const long own = (long)blockIdx.x * blockDim.x + threadIdx.x -
                   (step == 1 && blockDim.x >= 32 ? first & 31 : 0);
  return {first, count, step, own < 0 ? own + (long)gridDim.x * blockDim.x : own, 0};
}
__device__ inline Turns<false> y(long first, long count, long step = 1) {
  return {first, count, step, long(blockIdx.z * gridDim.y + blockIdx.y) * blockDim.y + threadIdx.y,
          0};
}

/* These share the values among the grid's threads, its blocks, or a block's threads. */
#define PW_AXIS(x)                                                                                 \
  __device__ inline Turns<> grid_##x(long first, long count, long step = 1) {                      \
    return {first, count, step, (long)blockIdx.x * blockDim.x + threadIdx.x,                       \
            (long)gridDim.x * blockDim.x};                                                         \
  }                                                                                                \
  __device__ inline Turns<> block_##x(long first, long count) {                                    \
    return {first, count, 1, blockIdx.x, gridDim.x};                                               \
  }                                                                                                \
  __device__ inline Turns<> thread_##x(long first, long count) {                                   \
    return {first, count, 1, threadIdx.x, blockDim.x};                                             \
  }
PW_AXIS(x)
PW_AXIS(y)
PW_AXIS(z)

__host__ __device__ inline long parts(long count, long size) { return (count + size - 1) / size; }
__device__ inline long at_most(long limit, long value) { return value < limit ? value : limit; }
template <class... Counts> __device__ long box(Counts... counts) {
  return ((long(counts) > 0 ? long(counts) : 0) * ...);
}

struct Grid {
  dim3 blocks, threads;
};

enum { MostX = 0x7fffffff, MostY = 0xffff };
inline Grid blocks(dim3 threads, long x, long y = 1, long z = 1) {
  return {dim3(std::clamp<long>(x, 1, MostX), std::clamp<long>(y, 1, MostY),
               std::clamp<long>(z, 1, MostY)),
          threads};
}

/* A thread for each point, as far as a grid goes. A block is no wider than it need be. */
inline Grid spread(int threads, long x) { return blocks(threads, parts(x, threads)); }
inline Grid spread(int threads, long x, long y, long z = 1) {
  int wide = threads;
  while (wide > 1 && wide / 2 >= x) wide /= 2;
  return blocks(dim3(wide, threads / wide), parts(x, wide), parts(y, threads / wide), z);
}

/* The same for pw::x and pw::y. Rows for which y has no room go on in z. */
template <class... Rows> Grid points(int threads, long x, Rows... y) {
  const dim3 shape = spread(threads, x, y...).threads;
  const long rows = parts((long(y) * ... * 1), shape.y), layers = std::max(parts(rows, MostY), 1L);
  if (parts(x, shape.x) > MostX || layers > MostY)
    fail("a kernel's launch", "it has too many points");
  return blocks(shape, parts(x, shape.x), parts(rows, layers), layers);
}

/* No more blocks than the GPU runs at once, where each has work to do at its end. */
enum { FewBlocks = 8192 };
inline Grid few(Grid grid) {
  int device, processors;
  PW_CHECK(cudaGetDevice(&device));
  PW_CHECK(cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, device));
  unsigned room = std::min<unsigned>(
      processors * std::min(2048 / (grid.threads.x * grid.threads.y), 32u), FewBlocks);
  for (unsigned *count : {&grid.blocks.x, &grid.blocks.y, &grid.blocks.z})
    room /= *count = std::min(*count, room);
  return grid;
}

} // namespace pw
